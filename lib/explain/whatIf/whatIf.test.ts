import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { concurrentPipeline } from '../../testing/arbitraries';
import { decisionOf, decisionsOf, exported, resolved } from '../../testing/builders';
import { decision as cortexDecision, history, pipeline } from '../../testing/cortex';
import { explain } from '../explain';
import { Backtest } from './Backtest';
import { parseWeight } from './changes';
import { findRemedy, rangeInWhichFirst } from './tippingPoints';
import { whatIf } from './whatIf';

// Quarters are exact in binary, so ties are common and rounding hides no mistake.
const inQuarters = (scores) =>
  Object.fromEntries(Object.entries(scores).map(([host, score]) => [host, Math.round((score * 10) % 4) / 4 + 0]));
const anyPipeline = concurrentPipeline.map(({ input, steps }) => ({
  input: inQuarters(input),
  steps: steps.map(([, scores], at) => [`s${at}`, inQuarters(scores)]),
}));
const stepName = fc.constantFrom('s0', 's1', 's2');
const anyChanges = fc.record({
  without: fc.uniqueArray(stepName, { maxLength: 2 }),
  weights: fc.uniqueArray(fc.tuple(stepName, fc.constantFrom(0, 0.5, 1, 2, -1)), { selector: ([step]) => step }),
});

/** The hosts that share first place, by name. */
function leaders({ input, steps }, { without = [], weights = [] }) {
  const running = steps.filter(([name]) => !without.includes(name));
  const totals = Object.keys(input)
    .filter((host) => running.every(([, scores]) => Object.hasOwn(scores, host)))
    .map((host) => [
      host,
      running.reduce((sum, [name, scores]) => sum + (new Map(weights).get(name) ?? 1) * scores[host], input[host]),
    ]);
  const top = Math.max(...totals.map(([, total]) => total));
  return totals
    .filter(([, total]) => total === top)
    .map(([host]) => host)
    .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

/** Stated to have run on all hosts, which a SchedulingDecision can only suggest. */
function toDecision({ input, steps }, inSequence = false) {
  let live = Object.keys(input);
  const written = steps.map(([name, scores]) => {
    const rejected = Object.fromEntries(live.filter((host) => !Object.hasOwn(scores, host)).map((host) => [host, []]));
    const kept = live.filter((host) => Object.hasOwn(scores, host));
    if (inSequence) live = kept;
    return { name, rejected, scores: Object.fromEntries(kept.map((host) => [host, scores[host]])) };
  });
  return decisionsOf(exported({ input, steps: written }))[0];
}

describe('against brute force, ties included', () => {
  const runs = { numRuns: 800 };

  it('a what-if gives the same leaders, and on sequential data either the same or "cannot be known"', () =>
    fc.assert(
      fc.property(anyPipeline, anyChanges, fc.boolean(), (drawn, changes, inSequence) => {
        const decision = toDecision(drawn, inSequence);
        const hypothesis = whatIf(decision, explain(decision), changes);
        if (hypothesis?.decidable === false)
          return void expect([inSequence, hypothesis.explanation.verdict]).toEqual([
            true,
            expect.stringContaining('cannot be known'),
          ]);
        const { winner, tiedWith } = hypothesis?.explanation ?? explain(decision);
        expect(winner === null ? [] : [winner, ...tiedWith].map((host) => decision.hosts[host])).toEqual(
          leaders(drawn, changes),
        );
      }),
      runs,
    ));

  it('the winner holds inside each range, and the named rival takes over just outside it', () =>
    fc.assert(
      fc.property(anyPipeline, (drawn) => {
        const decision = toDecision(drawn);
        const explanation = explain(decision);
        if (explanation.winner === null) return;
        drawn.steps.forEach(([name], position) => {
          const { below, above } = rangeInWhichFirst(decision, explanation, position, explanation.winner);
          const at = (weight) => leaders(drawn, { weights: [[name, Math.round(weight * 2 ** 20) / 2 ** 20]] });
          const [low, high] = [below?.weight ?? -1000, above?.weight ?? 1000];
          for (const share of [0.001, 0.5, 0.999])
            expect(at(low + (high - low) * share)).toContain(decision.hosts[explanation.winner]);
          if (below) expect(at(low - 0.001)[0]).toBe(decision.hosts[below.rival]);
          if (above) expect(at(high + 0.001)[0]).toBe(decision.hosts[above.rival]);
        });
      }),
      runs,
    ));

  it('a remedy works, no smaller change does, and where none is offered none makes the host sole winner', () => {
    const grid = Array.from({ length: 161 }, (_, at) => (at - 80) / 8 + 1 / 64);
    fc.assert(
      fc.property(anyPipeline, fc.nat(), (drawn, pick) => {
        const decision = toDecision(drawn);
        const explanation = explain(decision);
        const host = pick % decision.hosts.length;
        if (host === explanation.winner) return;
        const name = decision.hosts[host];
        const { changes } = findRemedy(decision, explanation, host);
        if (changes) expect(leaders(drawn, changes)[0]).toBe(name);
        const size = changes ? Math.abs((changes.weights[0]?.[1] ?? 1) - 1) - 0.02 : Infinity;
        for (const [step] of drawn.steps) {
          const trials = [
            ...(changes ? [] : [{ without: [step] }]),
            ...grid.filter((weight) => Math.abs(weight - 1) < size).map((weight) => ({ weights: [[step, weight]] })),
          ];
          expect(
            trials.filter((trial) => String(leaders(drawn, trial)) === name && leaders(drawn, trial).length === 1),
          ).toEqual([]);
        }
      }),
    );
  });

  it('a backtest counts the same changes, gains and losses', () =>
    fc.assert(
      fc.property(fc.array(anyPipeline, { maxLength: 8 }), anyChanges, (pipelines, changes) => {
        const backtest = new Backtest(changes);
        const moves = pipelines.map((drawn) => [leaders(drawn, {})[0] ?? null, leaders(drawn, changes)[0] ?? null]);
        pipelines.forEach((drawn, at) => backtest.add(toDecision(drawn), moves[at][0]));
        const changed = moves.filter(([was, wouldBe]) => was !== wouldBe);
        expect(backtest).toMatchObject({ examined: pipelines.length, changed: changed.length, undecidable: 0 });
        expect(backtest.examples.map(({ was, wouldBe }) => [was, wouldBe])).toEqual(changed);
        for (const { host, gained, lost } of backtest.shifts)
          expect([lost, gained]).toEqual([0, 1].map((side) => changed.filter((move) => move[side] === host).length));
      }),
    ));
});

describe('on recorded Cortex runs', () => {
  const verdictOf = (decision, changes) =>
    whatIf(decision, explain(decision), { without: [], weights: [], ...changes }).explanation.verdict;

  it('a weight multiplies the tanh of the raw activation', async () => {
    const [decision] = await resolved(cortexDecision(), pipeline());
    expect(verdictOf(decision, { weights: [['pack', 0]] })).toBe(
      'With pack at ×0, b would rank first instead of a, by 0.15 over c.',
    );
    const { below } = rangeInWhichFirst(decision, explain(decision), 1, 0);
    expect(below.weight).toBeCloseTo((0.1 + 0.5 * Math.tanh(0.2)) / (Math.tanh(1) - Math.tanh(0.5)), 12);
  });

  it('switching off a sequential filter names the hosts that were never scored', async () => {
    const [decision] = await resolved(cortexDecision(), pipeline());
    expect(verdictOf(decision, { without: ['fits'] })).toBe(
      'With fits switched off, the winner cannot be known, because the scores of 1 host were never recorded (d); of the others, a would rank first.',
    );
    expect(findRemedy(decision, explain(decision), 3).text).toContain('cannot be known');
  });

  it('a backtest counts records without scores as undecidable, and a tie that stays as unchanged', async () => {
    const backtest = new Backtest({ without: [], weights: [['pack', 3]] });
    for (const record of [history(), cortexDecision({}, { stepResults: undefined })])
      backtest.add((await resolved(record))[0], 'a');
    backtest.add(
      decisionsOf(
        exported({
          input: { a: 0, b: 0 },
          steps: [{ name: 'pack', scores: { a: 1, b: 1 } }],
          recorded: { ranking: ['b'] },
        }),
      )[0],
      'b',
    );
    expect(backtest).toMatchObject({ examined: 3, undecidable: 2, changed: 0 });
  });

  it('one of two steps of a name can be changed alone', () => {
    const decision = decisionOf({ a: 0, b: 0 }, [
      ['w', { a: 1, b: 0 }],
      ['w', { a: 0, b: 0.5 }],
    ]);
    expect(verdictOf(decision, { without: ['w (step 1)'] })).toContain('b would rank first instead of a');
  });
});

it.each([
  ['a=b=-0.5', ['a=b', -0.5]],
  ['a= 1e1', ['a', 10]],
  ['a=', null],
  ['a=0,5', null],
  ['=1', null],
  ['a=1e99', null],
])('reads the weight %j', (text, parsed) => expect(parseWeight(text)).toEqual(parsed));
