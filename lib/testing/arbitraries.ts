import fc from 'fast-check';
import type { Scores } from './builders';

export interface Pipeline {
  input: Scores;
  steps: [string, Scores][];
}

const hostName = fc.constantFrom(
  'a',
  'b',
  'B',
  'c',
  '10',
  '9',
  '__proto__',
  'constructor',
  'é',
  '\uff5e',
  '😀',
  'x y',
  '',
);

/** Tenths make both exact ties and near-ties from rounding common. */
export const score: fc.Arbitrary<number> = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: -3, max: 3 }).map((tenths) => tenths / 10) },
  fc.double({ min: -100, max: 100, noNaN: true }).map((value) => value + 0),
);

/** Steps that each saw every host, and left out about one in six. */
export const concurrentPipeline: fc.Arbitrary<Pipeline> = fc
  .uniqueArray(hostName, { minLength: 1, maxLength: 8 })
  .chain((hosts) => {
    const column = (value: fc.Arbitrary<number | null>): fc.Arbitrary<Scores> =>
      fc
        .array(value, { minLength: hosts.length, maxLength: hosts.length })
        .map((values) => Object.fromEntries(values.flatMap((each, at) => (each === null ? [] : [[hosts[at], each]]))));
    const step = fc.tuple(fc.constantFrom('s1', 's2', 's3', 's4'), column(fc.option(score, { freq: 6 })));
    return fc.record({ input: column(score), steps: fc.array(step, { maxLength: 6 }) });
  });
