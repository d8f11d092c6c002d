import { Repeat } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { decisionPath } from '@/lib/api/paths';
import type { History } from '@/lib/api/responses';
import { classifyOutcome } from '@/lib/decision/outcome';
import { describeStayLength } from '@/lib/explain/traceHostChain';
import { formatTime } from '@/lib/explain/words';
import { Badge } from '../ui/Badge';
import { Name } from '../ui/Name';
import { Time } from '../ui/Time';

/** The last stay has no end, so it runs off into this share of the width. */
const OPEN_END = 0.08;

export function Timeline({ attempts, chain }: History): ReactNode {
  const timed = attempts.flatMap(({ requestedAt, ...attempt }) =>
    requestedAt === null ? [] : { ...attempt, requestedAt },
  );
  if (timed.length === 0) return null;
  const [first, last] = [timed[0].requestedAt, timed.at(-1)!.requestedAt];
  const span = Date.parse(last) - Date.parse(first) || 1;
  const at = (time: string | null): number =>
    time === null ? 100 : ((Date.parse(time) - Date.parse(first)) / span) * (1 - OPEN_END) * 100;
  const failures = timed.filter(({ outcome }) => classifyOutcome(outcome) === 'failed');

  return (
    <div aria-hidden className="grid grid-cols-[fit-content(30%)_1fr] items-center gap-x-4">
      {[...new Set(chain.map(({ host }) => host))].map((host) => (
        <Lane key={host} label={<Name>{host}</Name>}>
          {chain.map(
            (stay, position) =>
              stay.host === host &&
              stay.from !== null && (
                <div
                  key={position}
                  title={`${describeStayLength(stay, position === chain.length - 1)}${stay.loop ? ', a loop' : ''}`}
                  style={{ left: `${at(stay.from)}%`, width: `${at(stay.until) - at(stay.from)}%` }}
                  className={`absolute inset-y-1.5 flex min-w-1 items-center overflow-hidden rounded-sm text-surface ${stay.loop ? 'bg-warn' : 'bg-accent'} ${stay.until === null ? 'mask-r-from-[calc(100%-3rem)]' : ''}`}
                >
                  {stay.loop && <Repeat className="ml-1 size-3 shrink-0" />}
                </div>
              ),
          )}
        </Lane>
      ))}
      {failures.length > 0 && (
        <Lane label={<span className="text-bad">failed attempts</span>}>
          {failures.map(({ id, requestedAt }) => (
            <span
              key={id}
              title={formatTime(requestedAt)}
              style={{ left: `${at(requestedAt)}%` }}
              className="absolute top-1/2 -translate-1/2 font-bold text-bad"
            >
              ✕
            </span>
          ))}
        </Lane>
      )}
      <div
        className="col-start-2 flex justify-between pt-1 text-xs text-muted"
        style={{ marginRight: `${OPEN_END * 100}%` }}
      >
        <Time time={first} />
        {last !== first && <Time time={last} />}
      </div>
    </div>
  );
}

function Lane({ label, children }: { label: ReactNode; children: ReactNode }): ReactNode {
  return (
    <>
      <div>{label}</div>
      <div className="relative h-8 border-b">{children}</div>
    </>
  );
}

export function Chain({ chain }: Pick<History, 'chain'>): ReactNode {
  return (
    <ol aria-label="Hosts in order" className="flex flex-wrap items-center gap-y-2">
      {chain.map((stay, position) => (
        <li
          key={position}
          className="flex items-center not-first:before:mx-2 not-first:before:text-muted not-first:before:content-['→']"
        >
          <Link
            href={decisionPath(stay.attemptIds[0])}
            prefetch={false}
            className="rounded-md border px-2.5 py-1.5 hover:bg-raised"
          >
            <span className="flex min-h-5 items-center gap-2 font-medium">
              <Name>{stay.host}</Name>
              {stay.loop && (
                <Badge tone="warn" icon={Repeat}>
                  loop
                </Badge>
              )}
            </span>
            <span className="text-xs text-muted">
              {describeStayLength(stay, position === chain.length - 1)}
              {stay.attemptIds.length > 1 && ` · ${stay.attemptIds.length} decisions`}
            </span>
          </Link>
        </li>
      ))}
    </ol>
  );
}
