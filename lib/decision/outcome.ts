import type { Outcome } from './model';

export function classifyOutcome(outcome: Outcome): 'placed' | 'failed' | 'other' {
  if (outcome === 'placed' || outcome === 'would-place') return 'placed';
  return outcome === 'no-host' || outcome === 'no-candidates' || outcome === 'error' ? 'failed' : 'other';
}

export function isPlacement(outcome: Outcome): boolean {
  return classifyOutcome(outcome) === 'placed';
}

export const PLANNER_OUTCOMES: Outcome[] = ['planned', 'no-change', 'no-plan'];
