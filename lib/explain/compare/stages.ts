import { findHost } from '../../decision/hosts';
import { Mark, type Decision, type Step } from '../../decision/model';
import { scoreTrail, stepLabel } from '../hostFacts';
import type { Explanation } from '../types';

export interface Side {
  decision: Decision;
  explanation: Explanation;
}

/** The input or one step, in both decisions. Each pair is [before, after], with null where that one lacks the step. */
export interface Stage {
  name: string;
  isInput: boolean;
  positions: (number | null)[];
  hostsLeft: (number | null)[];
  leaders: (string | null)[];
  /** Of the hosts that both brought this far, those that only this side rejects here. */
  onlyRejected: string[][];
}

/** Pairs steps by name, in the later decision's order. The earlier one's own steps follow their predecessors. */
export function alignSteps(before: Step[], after: Step[]): (number | null)[][] {
  const unpaired = new Set(before.keys());
  const pairs = after.map(({ name, kind }, position): (number | null)[] => {
    const namesakes = [...unpaired].filter((at) => before[at].name === name);
    const twin = namesakes.find((at) => before[at].kind === kind) ?? namesakes.at(0) ?? null;
    if (twin !== null) unpaired.delete(twin);
    return [twin, position];
  });
  for (const position of unpaired)
    pairs.splice(pairs.findIndex(([at]) => at === position - 1) + 1, 0, [position, null]);
  return pairs;
}

export function traceStages(sides: Side[], pairs: (number | null)[][]): Stage[] {
  const trails = sides.map(({ decision, explanation }) =>
    decision.hosts.map((_, host) => scoreTrail(decision, explanation, host)),
  );
  const leaderAt = (side: number, stage: number): string | null => {
    const { decision, explanation } = sides[side];
    if (stage > 0 && !explanation.splitKnown) return null;
    if (stage === decision.steps.length && explanation.splitKnown && explanation.winner !== null)
      return decision.hosts[explanation.winner];
    const best = trails[side].reduce(
      (leader, trail, host, all) => (trail[stage] > (all[leader]?.[stage] ?? -Infinity) ? host : leader),
      -1,
    );
    return decision.hosts[best] ?? null;
  };
  const [first, second] = sides.map(({ decision }) => decision);
  let shared = first.hosts.map((name, host) => [host, findHost(second.hosts, name)]).filter(([, twin]) => twin >= 0);

  const input: Stage = {
    name: 'the input',
    isInput: true,
    positions: [null, null],
    hostsLeft: [first.offered, second.offered],
    leaders: [leaderAt(0, 0), leaderAt(1, 0)],
    onlyRejected: [[], []],
  };
  const steps = pairs.map((positions): Stage => {
    const rejects = (hosts: number[], side: number): boolean =>
      positions[side] !== null && sides[side].decision.steps[positions[side]].marks[hosts[side]] === Mark.Rejected;
    const onlyRejected = [0, 1].map((side) =>
      shared.filter((hosts) => rejects(hosts, side) && !rejects(hosts, 1 - side)).map(([host]) => first.hosts[host]),
    );
    shared = shared.filter((hosts) => !rejects(hosts, 0) && !rejects(hosts, 1));
    const hostsLeft = sides.map(({ decision: { offered }, explanation }, side) =>
      positions[side] === null || offered === null
        ? null
        : explanation.removedCounts.slice(0, positions[side] + 1).reduce((left, removed) => left - removed, offered),
    );
    const name = positions[1] === null ? stepLabel(first.steps, positions[0]!) : stepLabel(second.steps, positions[1]);
    return {
      name,
      isInput: false,
      positions,
      hostsLeft,
      leaders: positions.map((at, side) => (at === null ? null : leaderAt(side, at + 1))),
      onlyRejected,
    };
  });
  return [input, ...steps];
}
