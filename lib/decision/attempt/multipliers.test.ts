import fc from 'fast-check';
import { expect, it } from 'vitest';
import { createDecision } from '../create';
import { Equations } from './multipliers';

function solve(columns, multipliers) {
  const units = columns.map((column) => Float64Array.from(column, Math.tanh));
  const input = units[0].map((_, host) => host / 10);
  const totals = input.map((start, host) =>
    units.reduce((sum, unit, step) => sum + multipliers[step] * unit[host], start),
  );
  const decision = createDecision({ hosts: [...input].map(String), input, recorded: { totals } });
  return new Equations(decision, units).solve(units.map(() => null));
}

it('every solved multiplier is the true one, however few the hosts or alike the steps', () => {
  const activation = fc.oneof(
    fc.constantFrom(0, 0, 1, -1),
    fc.integer({ min: -3000, max: 3000 }).map((value) => value / 1000),
  );
  const columns = fc
    .integer({ min: 1, max: 6 })
    .chain((hosts) =>
      fc.array(fc.array(activation, { minLength: hosts, maxLength: hosts }), { minLength: 1, maxLength: 5 }),
    );
  const multipliers = fc.array(fc.constantFrom(0, 1, -1, 0.25, 2.5, 0.333, 10), { minLength: 6, maxLength: 6 });
  fc.assert(
    fc.property(columns, fc.boolean(), multipliers, (drawn, repeatOne, truth) => {
      solve(repeatOne ? [...drawn, drawn[0]] : drawn, truth).forEach(
        (solved, step) => solved === null || expect(solved).toBeCloseTo(truth[step], 6),
      );
    }),
    { numRuns: 1500 },
  );
});

it('solves what it can beside a filter and two steps that cannot be told apart', () => {
  expect(
    solve(
      [
        [0, 0, 0],
        [1, 2, 0],
        [1, 2, 0],
        [0.5, 0, 1],
      ],
      [1, 1, 2, -0.75],
    ),
  ).toEqual([null, null, null, -0.75]);
});
