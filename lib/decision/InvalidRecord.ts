import { LIMITS } from './limits';

/** One record is unusable. Its neighbours in the file are not affected. */
export class InvalidRecord extends Error {}

export function checkSize(hostCount: number, stepCount: number): void {
  for (const [count, limit, unit] of [
    [hostCount, LIMITS.hosts, 'hosts'],
    [stepCount, LIMITS.steps, 'steps'],
  ] as const) {
    if (count > limit) {
      throw new InvalidRecord(
        `it has ${count.toLocaleString('en')} ${unit}, over the limit of ${limit.toLocaleString('en')} ${unit} a decision`,
      );
    }
  }
}
