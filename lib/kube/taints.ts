import { holds } from './selectors';

export const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;
export const TOLERATION_OPERATORS = ['Equal', 'Exists', 'Gt', 'Lt'] as const;

export interface Taint {
  key: string;
  value: string;
  effect: (typeof EFFECTS)[number];
}

/** An empty key or effect matches any. */
export interface Toleration {
  key: string;
  operator: (typeof TOLERATION_OPERATORS)[number];
  value: string;
  effect: Taint['effect'] | '';
}

export function isTolerated(taint: Taint, tolerations: readonly Toleration[]): boolean {
  return tolerations.some(
    ({ key, operator, value, effect }) =>
      (effect === '' || effect === taint.effect) &&
      (key === '' || key === taint.key) &&
      (operator === 'Equal' ? value === taint.value : holds({ operator, values: [value] }, taint.value)),
  );
}

export function repels(taint: Taint, tolerations: readonly Toleration[]): boolean {
  return taint.effect !== 'PreferNoSchedule' && !isTolerated(taint, tolerations);
}

export function describeTaint({ key, value, effect }: Taint): string {
  return `${key}${value === '' ? '' : `=${value}`}:${effect}`;
}
