import { Mark } from '@/lib/decision/model';
import { rankSurvivors } from '@/lib/explain/hostFacts';
import { SURVIVED } from '@/lib/explain/types';
import type { Explained } from './featured';

/** A number is a step's position. */
export type SortKey = 'rank' | 'host' | 'input' | 'total' | number;

export interface Sort {
  key: SortKey;
  descending: boolean;
}

/** Every host: the survivors by rank, then the removed ones by how far they got. */
export function orderHosts({ decision, explanation }: Explained): number[] {
  const { removedBy } = explanation;
  const removed = [...removedBy.keys()].filter((host) => removedBy[host] !== SURVIVED);
  return [...rankSurvivors(decision, explanation), ...removed.sort((a, b) => removedBy[b] - removedBy[a] || a - b)];
}

/** Hosts without a value come last in either direction, and equal ones keep their rank order. */
export function sortHosts({ decision, explanation }: Explained, ranked: number[], { key, descending }: Sort): number[] {
  if (key === 'rank') return descending ? ranked.toReversed() : ranked;
  const valueOf = (host: number): number => {
    if (key === 'host') return host;
    if (typeof key !== 'number') return (key === 'input' ? decision.input : explanation.finalScores)[host];
    const { marks, scores } = decision.steps[key];
    if (marks[host] === Mark.NotShown) return NaN;
    return marks[host] === Mark.Rejected ? -Number.MAX_VALUE : scores[host];
  };
  const known = ranked.filter((host) => !Number.isNaN(valueOf(host)));
  known.sort((a, b) => (descending ? valueOf(b) - valueOf(a) : valueOf(a) - valueOf(b)));
  return [...known, ...ranked.filter((host) => Number.isNaN(valueOf(host)))];
}
