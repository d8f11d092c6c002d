import Link from 'next/link';
import type { ReactNode } from 'react';
import { Badge } from '../ui/Badge';
import { Ago } from '../ui/Time';
import { byCluster, groupByState, lastSyncOf, SOURCE_STATES } from './sourceStates';
import { useStatus } from './status';

export function LastSync({ time }: { time: string | null }): ReactNode {
  return time === null ? (
    'never synced'
  ) : (
    <>
      synced <Ago time={time} />
    </>
  );
}

export function SourceChips(): ReactNode {
  const sources = useStatus((status) => status.sources);
  const demo = useStatus((status) => status.demo);
  const groups = groupByState(sources);
  const clusters = byCluster(sources).length;
  const faulty = new Set(groups.flatMap(([{ cluster, state }]) => (state === 'live' ? [] : cluster))).size;
  return (
    <Link
      href="/sources"
      prefetch={false}
      className="flex items-center gap-3 rounded-md py-1 text-xs text-muted hover:text-ink"
    >
      {sources.length === 0 && <Badge tone={demo ? 'warn' : 'plain'}>{demo ? 'Demo data' : 'No cluster'}</Badge>}
      {clusters > 1 && (
        <span className="flex items-center gap-1.5 whitespace-nowrap">
          <Badge tone={faulty > 0 ? 'bad' : 'good'}>
            {faulty > 0 && `${clusters - faulty} of `}
            {clusters} clusters live
          </Badge>
          <span className="min-w-24">
            <LastSync time={lastSyncOf(groups.flat())} />
          </span>
        </span>
      )}
      {clusters === 1 &&
        groups.map((group) => {
          const [{ cluster, state }] = group;
          const lastSync = lastSyncOf(group);
          return (
            <span
              key={`${state} ${cluster}`}
              title={group.map(({ resource }) => resource).join('\n')}
              className="flex items-center gap-1.5 whitespace-nowrap"
            >
              <span className="max-w-40 truncate font-medium text-ink max-lg:hidden">{cluster}</span>
              <Badge tone={SOURCE_STATES[state].tone}>{SOURCE_STATES[state].label}</Badge>
              <span className="min-w-24">
                <LastSync time={lastSync} />
              </span>
            </span>
          );
        })}
    </Link>
  );
}
