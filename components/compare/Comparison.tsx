import { useMemo, type ReactNode } from 'react';
import { findHost } from '@/lib/decision/hosts';
import { Mark } from '@/lib/decision/model';
import { compare } from '@/lib/explain/compare/compare';
import type { Difference } from '@/lib/explain/compare/differences';
import type { Side, Stage } from '@/lib/explain/compare/stages';
import { SURVIVED } from '@/lib/explain/types';
import { counted, formatCount, scoreFormats, listOf } from '@/lib/explain/words';
import { describeStep } from '../decision/StepName';
import { Badge } from '../ui/Badge';
import { Card } from '../ui/Card';
import { Name } from '../ui/Name';

const NAMES_SHOWN = 12;

export function Comparison({ before, after, children }: { before: Side; after: Side; children: ReactNode }): ReactNode {
  const { sentence, request, pipeline, onlyOffered, stages, partsAt } = useMemo(
    () => compare(before, after),
    [before, after],
  );
  return (
    <>
      <p className="rounded-lg border border-l-4 border-l-accent bg-surface p-4 text-lg leading-snug wrap-anywhere lg:text-xl">
        {sentence}
      </p>
      {children}
      <div className="grid gap-4 lg:grid-cols-3">
        <Differences title="Request" differences={request} />
        <Differences title="Pipeline" differences={pipeline} />
        <Card
          title="Candidates"
          hint={
            onlyOffered &&
            `${formatCount(before.decision.hosts.length)} → ${counted(after.decision.hosts.length, 'host')} offered`
          }
        >
          {!onlyOffered && <p className="text-muted">A record does not list all of its hosts.</p>}
          {onlyOffered?.every(({ length }) => length === 0) && <p className="text-muted">No difference.</p>}
          {onlyOffered?.map(
            (hosts, side) =>
              hosts.length > 0 && (
                <p key={side} className="pb-1 wrap-anywhere">
                  <span className="column-title block">{side === 0 ? 'No longer offered' : 'Newly offered'}</span>{' '}
                  {listOf(hosts, NAMES_SHOWN)}
                </p>
              ),
          )}
        </Card>
      </div>
      <Stages sides={[before, after]} stages={stages} partsAt={partsAt} />
    </>
  );
}

function Differences({ title, differences }: { title: string; differences: Difference[] }): ReactNode {
  return (
    <Card title={title}>
      {differences.length === 0 ? (
        <p className="text-muted">No difference is recorded.</p>
      ) : (
        <dl className="wrap-anywhere">
          {differences.map(({ what, before, after }, position) => (
            <div key={position} className="pb-1">
              <dt className="column-title">{what}</dt>
              <dd>
                {before || 'none'} → <strong className="font-semibold">{after || 'none'}</strong>
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Card>
  );
}

/** What one stage gave the host on one side. A null stage is the total. */
function scoreOf({ decision, explanation }: Side, name: string, stage: Stage | null, side: number): string {
  const host = findHost(decision.hosts, name);
  const { formatScore, formatDelta } = scoreFormats(decision);
  const known = (score: number, format = formatScore): string => (Number.isNaN(score) ? '?' : format(score));
  if (host < 0) return decision.offered === decision.hosts.length ? '–' : '?';
  if (!stage) return explanation.removedBy[host] === SURVIVED ? known(explanation.finalScores[host]) : '✕';
  if (stage.isInput) return known(decision.input[host]);
  const position = stage.positions[side];
  const step = position === null ? null : decision.steps[position];
  if (!step || step.marks[host] === Mark.NotShown) return '–';
  return step.marks[host] === Mark.Rejected ? '✕' : known(step.scores[host], formatDelta);
}

function Stages({ sides, stages, partsAt }: { sides: Side[]; stages: Stage[]; partsAt: Stage | null }): ReactNode {
  const winners = [
    ...new Set(
      sides.flatMap(({ decision, explanation: { winner } }) => (winner === null ? [] : decision.hosts[winner])),
    ),
  ];
  const pair = (key: string, [before, after]: string[]): ReactNode => (
    <td key={key} className="whitespace-nowrap">
      {before === after ? (
        <span className="text-muted">{before}</span>
      ) : (
        <>
          {before} → <strong className="font-semibold">{after}</strong>
        </>
      )}
    </td>
  );
  const scores = (stage: Stage | null): ReactNode =>
    winners.map((name) =>
      pair(
        `of ${name}`,
        sides.map((side, at) => scoreOf(side, name, stage, at)),
      ),
    );
  const stepOf = ({ positions }: Stage): string | undefined =>
    sides
      .flatMap(({ decision }, side) => (positions[side] === null ? [] : describeStep(decision.steps[positions[side]])))
      .at(-1);

  return (
    <Card
      flush
      title="Step by step"
      hint="Before → after, with the scores of each winner. ✕ rejected · – not run, or not shown the host · ? not recorded"
    >
      <table className="w-full text-left tabular-nums [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5 [&_:is(td,th):first-child]:pl-4">
        <thead className="column-title *:*:font-medium">
          <tr>
            <th>Step</th>
            <th>Hosts left</th>
            {winners.map((name) => (
              <th key={name}>
                <Name>{name}</Name>
              </th>
            ))}
            <th className="w-1/3">Of the hosts that both brought this far</th>
          </tr>
        </thead>
        <tbody>
          {stages.map((stage, position) => (
            <tr key={position} className={`border-t ${stage === partsAt ? 'bg-warn-soft' : ''}`}>
              <th scope="row" title={stepOf(stage)} className="font-normal">
                {stage.isInput ? 'Input' : <Name>{stage.name}</Name>}{' '}
                {stage === partsAt && <Badge tone="warn">they part here</Badge>}
              </th>
              {pair(
                'left',
                stage.hostsLeft.map((left) => (left === null ? '–' : formatCount(left))),
              )}
              {scores(stage)}
              <td className="text-xs wrap-anywhere">
                {stage.onlyRejected.map(
                  (hosts, side) =>
                    hosts.length > 0 && (
                      <p key={side}>
                        {side === 0 ? 'No longer rejects' : 'Now rejects'} {listOf(hosts, 6)}
                      </p>
                    ),
                )}
              </td>
            </tr>
          ))}
          <tr className="border-t">
            <th scope="row" className="font-semibold">
              Total
            </th>
            {pair(
              'left',
              sides.map(({ explanation: { survivorCount } }) =>
                survivorCount === null ? '?' : formatCount(survivorCount),
              ),
            )}
            {scores(null)}
            <td />
          </tr>
        </tbody>
      </table>
    </Card>
  );
}
