import type { ReactNode } from 'react';
import type { NodeDetails } from '@/lib/api/nodes';
import { counted } from '@/lib/explain/words';
import { NodeLinks } from './NodeLinks';
import type { PlaceUrl } from './place';

const MOST_SHOWN = 200;

/** A finding that many nodes share is shown once. Without a `place`, they are all of one node. */
export function Findings({ findings, place }: { findings: NodeDetails['findings']; place?: PlaceUrl }): ReactNode {
  const alike = new Map<string, (typeof findings)[number] & { nodes: string[] }>();
  for (const finding of findings) {
    const key = JSON.stringify({ ...finding, node: '' });
    const { nodes } = alike.get(key) ?? alike.set(key, { ...finding, nodes: [] }).get(key)!;
    if (finding.node !== '' && nodes.at(-1) !== finding.node) nodes.push(finding.node);
  }
  return (
    <ul className="flex flex-col gap-2.5 empty:hidden">
      {[...alike].slice(0, MOST_SHOWN).map(([key, { component, setting, expected, detected, fix, nodes }]) => (
        <li key={key} className="grid grid-cols-[1.25rem_minmax(0,1fr)] wrap-anywhere">
          <span aria-hidden className="font-bold text-bad">
            ✕
          </span>
          <div>
            <p>
              <strong className="font-semibold">
                {component} {setting}
              </strong>
              : expected <code>{expected}</code>, found {detected ? <code>{detected}</code> : 'none'}.
            </p>
            <p className="text-muted">{fix}</p>
            {place && <NodeLinks nodes={nodes} query={place} />}
          </div>
        </li>
      ))}
      {alike.size > MOST_SHOWN && (
        <li className="text-muted">
          <code>whyhere validate</code> lists {counted(alike.size - MOST_SHOWN, 'more finding')}.
        </li>
      )}
    </ul>
  );
}
