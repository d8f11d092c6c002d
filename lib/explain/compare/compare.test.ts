import fc from 'fast-check';
import { expect, it } from 'vitest';
import { concurrentPipeline } from '../../testing/arbitraries';
import { decisionOf, resolved } from '../../testing/builders';
import { decision, history, pipeline } from '../../testing/cortex';
import { explain } from '../explain';
import { compare } from './compare';

const sideOf = (each) => ({ decision: each, explanation: explain(each) });
const compared = (...both) => compare(...both.map(([input, steps]) => sideOf(decisionOf(input, steps))));
const input = { a: 1, b: 0 };

it.each([
  [
    [input, [['f', { a: 0, b: 0 }]]],
    [input, [['f']]],
    'Before, a ranked first, and now f left no host; they first part at f, which now rejects a and b.',
  ],
  [
    [input, [['w', { a: 0, b: 0 }]]],
    [input, [['w', { a: 0, b: 2 }]]],
    'Before, a ranked first, and now b ranked first; they first part at w, which put a in the lead before and b now.',
  ],
  [
    [input, []],
    [input, [['new', { b: 0 }]]],
    'Before, a ranked first, and now b ranked first; the pipeline differs in new; they first part at new, which now rejects a.',
  ],
  [
    [input, []],
    [{}, []],
    'Before, a ranked first, and now the outcome was "no candidates"; a is no longer offered; the hosts offered differ (2, then 0).',
  ],
])('says what changed, case %#', (before, after, sentence) => expect(compared(before, after).sentence).toBe(sentence));

it('finds nothing between a decision and itself, and mirrors when the two are swapped', () =>
  fc.assert(
    fc.property(concurrentPipeline, concurrentPipeline, (one, other) => {
      const [a, b] = [one, other].map((drawn) => [drawn.input, drawn.steps]);
      expect(compared(a, a)).toMatchObject({ request: [], pipeline: [], onlyOffered: [[], []], partsAt: null });
      expect(compared(a, b).onlyOffered).toEqual(compared(b, a).onlyOffered.toReversed());
      expect(compared(a, b).sentence).not.toMatch(/undefined|null|NaN/);
    }),
  ));

it('claims no difference of steps against a summary, which lists only some', async () => {
  const sides = [await resolved(decision(), pipeline()), await resolved(history())].map(([each]) => sideOf(each));
  expect(compare(...sides)).toMatchObject({
    pipeline: [],
    sentence: 'Both times, a ranked first; where they part is not recorded.',
  });
});
