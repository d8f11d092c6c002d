import Link from 'next/link';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import type { Rules } from '@/lib/api/nodes';
import { withQuery } from '@/lib/api/paths';
import { useStatus } from '../shell/status';
import { PlacePicker, usePlace } from './place';

const TABS = { '/rules': 'Feature rules', '/validation': 'NUMA validation' };

export function NodesFrame({
  where,
  children,
}: {
  where?: Pick<Rules, 'place' | 'places'>;
  children: ReactNode;
}): ReactNode {
  const [path, place] = [usePathname(), usePlace()];
  const needsRight = useStatus(({ access }) => access !== null);
  return (
    <div className="page">
      <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
        <h1 className="text-base font-semibold">Nodes</h1>
        <nav aria-label="Views of nodes" className="mr-auto flex gap-1.5">
          {Object.entries(TABS).map(([href, title]) => (
            <Link
              key={href}
              prefetch={false}
              href={withQuery(href, place)}
              aria-current={href === path ? 'page' : undefined}
              className="button aria-[current]:border-accent aria-[current]:bg-accent-soft aria-[current]:text-accent"
            >
              {title}
            </Link>
          ))}
        </nav>
        {where && <PlacePicker {...where} />}
      </div>
      {where?.place === null ? (
        <div className="mx-auto flex max-w-2xl flex-col items-start gap-3 py-14">
          <h2 className="text-base font-semibold">Nothing is known of these nodes</h2>
          <p className="text-muted">
            Watch a cluster{needsRight && ' whose nodes you may list'}, or drop one file that holds them with their
            features or topologies:
          </p>
          <code className="rounded-md bg-raised px-3 py-2 text-xs">
            kubectl get nodes,{path === '/rules' ? 'nodefeatures,nodefeaturerules' : 'pods,noderesourcetopologies'} -A
            -o json &gt; nodes.json
          </code>
        </div>
      ) : (
        children
      )}
    </div>
  );
}
