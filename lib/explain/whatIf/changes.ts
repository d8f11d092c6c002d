import { unitScores } from '../../decision/attempt/multipliers';
import { Mark, type Step } from '../../decision/model';
import { formatMultiplier, listOf } from '../words';

/** Steps go by name, so that one set of changes fits every decision of a pipeline and a link outlives a reordering. */
export interface Changes {
  without: string[];
  weights: [step: string, weight: number][];
}

/** What the changes ask of one step: to be left out, a new weight, or nothing. */
export type StepChange = 'off' | number | undefined;

const LARGEST_WEIGHT = 1e6;

/** Reads `STEP=X`. A step's name may itself hold an equals sign. */
export function parseWeight(text: string): [string, number] | null {
  const [, step, digits] = /^([^]+)=\s*([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)\s*$/i.exec(text) ?? [];
  return Math.abs(Number(digits)) <= LARGEST_WEIGHT ? [step, Number(digits)] : null;
}

export function toQuery({ without, weights }: Changes): { without: string[]; weight: string[] } {
  return { without, weight: weights.map(([step, weight]) => `${step}=${weight}`) };
}

/** A bare name means every step of that name, and a label such as `binpack (step 3)` or `NodeAffinity (score)` just the one. */
export function changesByStep(steps: readonly Step[], { without, weights }: Changes): StepChange[] {
  return steps.map((step, position) => {
    const isMeant = (name: string): boolean =>
      name.startsWith(step.name) &&
      ['', ` (step ${position + 1})`, step.kind === 'filter' ? ' (filter)' : ' (score)'].includes(
        name.slice(step.name.length),
      );
    if (without.some(isMeant)) return 'off';
    const weight = weights.findLast(([name]) => isMeant(name))?.[1];
    return weight === weightOf(step) || step.kind === 'filter' ? undefined : weight;
  });
}

/** 1 where the format has no multipliers, and null where it has but this one is unknown. */
export function weightOf({ multiplier, activations }: Step): number | null {
  return multiplier ?? (activations ? null : 1);
}

/** What the step would add at a weight of 1. Scores that were muted, with no activations recorded, are NaN. */
export function unitsOf(step: Step): Float64Array {
  if (step.activations) return unitScores(step);
  const weight = step.multiplier ?? 1;
  return weight === 1
    ? step.scores
    : step.scores.map((score, host) => (step.marks[host] === Mark.Scored ? score / weight : 0));
}

export function isWeigher(step: Step): boolean {
  return step.kind === 'weigher' || (step.kind === 'unknown' && unitsOf(step).some((unit) => unit !== 0));
}

export function describeChanges({ without, weights }: Changes): string {
  const parts = [
    ...without.map((step) => `${step} switched off`),
    ...weights
      .filter(([step]) => !without.includes(step))
      .map(([step, weight]) => `${step} at ${formatMultiplier(weight)}`),
  ];
  return listOf(parts, parts.length);
}
