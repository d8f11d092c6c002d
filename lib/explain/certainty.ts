import type { Certainty } from '../decision/model';

/** Cortex's thresholds, applied to the unrounded gap as Cortex applies them. */
export const CERTAINTY_GAPS = { high: 0.5, medium: 0.2 } as const;

export function certaintyOfGap(gap: number): Certainty {
  if (gap >= CERTAINTY_GAPS.high) return 'high';
  return gap >= CERTAINTY_GAPS.medium ? 'medium' : 'low';
}
