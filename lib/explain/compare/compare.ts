import { findHost } from '../../decision/hosts';
import { stepLabel } from '../hostFacts';
import { outcomeLabel } from '../labels';
import { SURVIVED } from '../types';
import { counted, formatCount, listOf } from '../words';
import { comparePipelines, compareRequests, type Difference } from './differences';
import { alignSteps, traceStages, type Side, type Stage } from './stages';

export interface Comparison {
  sentence: string;
  request: Difference[];
  pipeline: Difference[];
  /** Hosts offered to one side only. Null where a record does not list its hosts. */
  onlyOffered: string[][] | null;
  stages: Stage[];
  partsAt: Stage | null;
}

function describeResult({ decision, explanation: { winner, outcome, lastRemovingStep } }: Side): string {
  if (winner !== null) return `${decision.hosts[winner]} ranked first`;
  return lastRemovingStep === null
    ? `the outcome was "${outcomeLabel(outcome)}"`
    : `${stepLabel(decision.steps, lastRemovingStep)} left no host`;
}

/** Where one failed, what matters is who was rejected. Where both have a winner, who was leading matters too. */
function findParting(sides: Side[], stages: Stage[]): { partsAt: Stage | null; how: string } {
  const bothWon = sides.every(({ explanation }) => explanation.winner !== null);
  for (const stage of stages) {
    const [spared, struck] = stage.onlyRejected;
    if (struck.length + spared.length > 0) {
      const changes = [
        struck.length > 0 && `now rejects ${listOf(struck)}`,
        spared.length > 0 && `no longer rejects ${listOf(spared)}`,
      ];
      return {
        partsAt: stage,
        how: `they first part at ${stage.name}, which ${changes.filter(Boolean).join(' and ')}`,
      };
    }
    const [before, after] = stage.leaders;
    if (bothWon && before !== null && after !== null && before !== after) {
      return {
        partsAt: stage,
        how: `they first part at ${stage.name}, which put ${before} in the lead before and ${after} now`,
      };
    }
  }
  const comparable = sides.every(
    ({ decision, explanation }) =>
      decision.offered === decision.hosts.length &&
      (explanation.splitKnown || !explanation.removedBy.includes(SURVIVED)),
  );
  return {
    partsAt: null,
    how: comparable
      ? 'no step treats their common hosts differently enough to part them'
      : 'where they part is not recorded',
  };
}

export function compare(before: Side, after: Side): Comparison {
  const sides = [before, after];
  const decisions = sides.map(({ decision }) => decision);
  const pairs = alignSteps(decisions[0].steps, decisions[1].steps);
  const stages = traceStages(sides, pairs);
  const { partsAt, how } = findParting(sides, stages);
  const pipeline = comparePipelines(sides, pairs);
  const listsHosts = decisions.every(({ offered, hosts }) => offered === hosts.length);
  const onlyOffered = listsHosts
    ? decisions.map(({ hosts }, side) => hosts.filter((host) => findHost(decisions[1 - side].hosts, host) < 0))
    : null;

  const [was, is] = sides.map(describeResult);
  const oldWinner = before.explanation.winner === null ? null : decisions[0].hosts[before.explanation.winner];
  const clauses = [
    was === is ? `Both times, ${is}` : `Before, ${was}, and now ${is}`,
    oldWinner !== null && onlyOffered?.[0].includes(oldWinner) && `${oldWinner} is no longer offered`,
    pipeline.length > 0 &&
      `the pipeline differs in ${pipeline.length > 2 ? counted(pipeline.length, 'way') : listOf(pipeline.map(({ what }) => (what === 'pipeline' ? 'name' : what)))}`,
    partsAt === null && onlyOffered?.some(({ length }) => length > 0)
      ? `the hosts offered differ (${decisions.map(({ hosts }) => formatCount(hosts.length)).join(', then ')})`
      : how,
  ];
  return {
    sentence: `${clauses.filter(Boolean).join('; ')}.`,
    request: compareRequests(decisions),
    pipeline,
    onlyOffered,
    stages,
    partsAt,
  };
}
