import { expect, it } from 'vitest';
import { describeChain, traceHostChain } from './traceHostChain';

const chainOf = (...attempts) =>
  describeChain(
    traceHostChain(
      attempts.map(([winner, hour], at) => ({
        id: String(at),
        winner,
        requestedAt: new Date(hour * 3_600_000).toISOString(),
      })),
    ),
  );

it('gives real spans, and the last as "since"', () => {
  expect(chainOf(['a', 0], ['a', 1], ['b', 47])).toBe('a (1 d 23 h) → b (since 1970-01-02 23:00:00 UTC)');
});

it('marks a return to an earlier host as a loop', () => {
  expect(chainOf(['a', 0], ['b', 1], ['a', 2], ['c', 3])).toContain('b (1 h) → a (loop, 1 h) → c');
});

it('does not take failures for hosts', () => {
  expect(chainOf([null, 0], ['a', 1], [null, 2], ['a', 3])).toBe('a (since 1970-01-01 01:00:00 UTC)');
});
