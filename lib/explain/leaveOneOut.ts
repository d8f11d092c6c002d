import { Mark, type Decision } from '../decision/model';
import { DROPPED, SURVIVED, type Standings, type WithoutStep } from './types';

interface Tally {
  /** Every score that a host was given, whether or not it was removed. */
  sums: Float64Array;
  rejections: Uint8Array;
  /** 0, or whether the steps that never saw the host were all filters. */
  unseen: Uint8Array;
  /** How far subtracting one step from a sum can differ from adding up without it. */
  slack: number;
}

const UNSEEN_BY_FILTERS = 1;
const UNSEEN_BY_SCORERS = 2;

function tally({ input, steps }: Decision): Tally {
  const sums = input.slice();
  const rejections = new Uint8Array(input.length);
  const unseen = new Uint8Array(input.length);
  let largest = 0;
  for (const { marks, scores, kind } of steps) {
    const unseenBy = kind === 'filter' ? UNSEEN_BY_FILTERS : UNSEEN_BY_SCORERS;
    for (let host = 0; host < marks.length; host++) {
      const mark = marks[host];
      if (mark === Mark.Scored) {
        const size = Math.abs(sums[host]) + Math.abs(scores[host]);
        if (size > largest) largest = size;
        sums[host] += scores[host];
      } else if (mark === Mark.Rejected) rejections[host]++;
      else if (mark === Mark.NotShown) unseen[host] |= unseenBy;
    }
  }
  return { sums, rejections, unseen, slack: largest * Number.EPSILON * 8 * (steps.length + 1) };
}

function addWithout({ input, steps }: Decision, host: number, leftOut: number): number {
  let score = input[host];
  for (let step = 0; step < steps.length; step++) if (step !== leftOut) score += steps[step].scores[host];
  return score;
}

/** Of hosts with the same score at every step only the first can win, and a fleet of idle hosts has thousands. */
function withoutTwins({ input, steps }: Decision, sums: Float64Array, hosts: number[], favoured?: number): number[] {
  const firstWithSum = new Map<number, number>();
  return hosts.filter((host) => {
    const twin = firstWithSum.get(sums[host]);
    if (twin === undefined) firstWithSum.set(sums[host], host);
    if (twin === undefined || host === favoured) return true;
    return input[twin] !== input[host] || steps.some(({ scores }) => scores[twin] !== scores[host]);
  });
}

/** The hosts whose sum, less one step's scores, comes within `slack` of the best. */
function shortlist(pool: number[], sums: Float64Array, scores: Float64Array, slack: number): number[] {
  const hosts: number[] = [];
  let best = -Infinity;
  for (let at = 0; at < pool.length; at++) {
    const estimate = sums[pool[at]] - scores[pool[at]];
    if (estimate < best - slack) continue;
    if (estimate > best + slack) hosts.length = 0;
    if (estimate > best) best = estimate;
    hosts.push(pool[at]);
  }
  return hosts;
}

/**
 * Who wins with each step left out. Subtracting the step from each total finds the few hosts that can be first.
 * Only those are added up afresh, so the result is exact, ties included, and the time is linear in hosts × steps.
 */
export function leaveOneOut(decision: Decision, standings: Standings): WithoutStep[] {
  const { removedBy, winner: actual } = standings;
  const { sums, rejections, unseen, slack } = tally(decision);
  const survivors: number[] = [];
  const returning: number[][] = decision.steps.map(() => []);
  for (let host = 0; host < sums.length; host++) {
    if (removedBy[host] === SURVIVED) survivors.push(host);
    else if (rejections[host] === 1 && removedBy[host] !== DROPPED) returning[removedBy[host]].push(host);
  }
  const splitKnown = standings.splitKnown && standings.overruled === null;
  // A recorded winner keeps its place in a tie, as it did in the real run.
  const favoured = decision.recorded.ranking.at(0);
  const contenders = withoutTwins(decision, sums, survivors, favoured);

  return decision.steps.map(({ scores }, step) => {
    const isKnown = (host: number): boolean => splitKnown && unseen[host] === 0 && !Number.isNaN(sums[host]);
    const pool = splitKnown ? contenders.concat(returning[step].filter(isKnown)) : [];

    let winner: number | null = null;
    let top = -Infinity;
    let level: number | null = null;
    const own = actual === null ? NaN : addWithout(decision, actual, step);
    for (const host of shortlist(pool, sums, scores, slack)) {
      const score = scores[host] === 0 ? sums[host] : addWithout(decision, host, step);
      if (score === own && standings.finalScores[host] !== standings.finalScores[actual!]) level ??= host;
      if (score > top || (score === top && winner !== favoured && (host === favoured || host < winner!))) {
        top = score;
        winner = host;
      }
    }

    // Filters add nothing, so a host that only filters did not see has a known score, and may be out of reach.
    const unseenHosts = returning[step].filter(
      (host) => !isKnown(host) && !(unseen[host] === UNSEEN_BY_FILTERS && addWithout(decision, host, step) < top),
    );
    const rival = winner === actual ? level : winner;
    return { winner, rival, tie: rival !== null && own === top, unseenHosts };
  });
}
