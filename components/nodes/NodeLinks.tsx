import Link from 'next/link';
import { useState, type ReactNode } from 'react';
import { hostPath, withQuery } from '@/lib/api/paths';
import { formatCount } from '@/lib/explain/words';
import type { PlaceUrl } from './place';

const FIRST = 12;
const MORE = 300;

export function NodeLinks({ nodes, query }: { nodes: string[]; query: PlaceUrl & { rule?: string } }): ReactNode {
  const [shown, setShown] = useState(FIRST);
  return (
    <span className="flex flex-wrap gap-x-3 gap-y-0.5">
      {nodes.slice(0, shown).map((name) => (
        <Link
          key={name}
          className="link font-mono text-xs leading-5 wrap-anywhere"
          prefetch={false}
          href={withQuery(hostPath(name), query)}
        >
          {name}
        </Link>
      ))}
      {nodes.length > shown && (
        <button className="link text-xs" onClick={() => setShown(shown + MORE)}>
          and {formatCount(nodes.length - shown)} more
        </button>
      )}
    </span>
  );
}
