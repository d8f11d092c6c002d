import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { explain } from '../../explain/explain';
import { findSwings } from '../../explain/planner/findSwings';
import { readText, resolveAll, resolved } from '../../testing/builders';
import { CORPUS, corpusPath } from '../../testing/corpus';
import { writeDecision } from '../whyhere/exportDecision';

const event = (fields = {}) => ({
  name: 'shop/web',
  timestamp: { $date: '2026-03-01T10:00:00Z' },
  current_objectives: { 'shop/rps': 5 },
  desired_objectives: { 'shop/rps': 9 },
  plan: null,
  ...fields,
});
const setting = (kind, name, spec, metadata = {}) => ({
  apiVersion: 'ido.intel.com/v1alpha1',
  kind,
  metadata: { namespace: 'shop', name, ...metadata },
  spec,
});

function expectTrueVerdict(decision, { current_objectives: current, desired_objectives: desired, plan }) {
  const { outcome, verdict } = explain(decision);
  const failed = Object.keys(desired).filter((key) => current[key] === -1);
  const violated = Object.keys(desired).filter(
    (key) =>
      !failed.includes(key) &&
      (/throughput|availability/.test(key) ? current[key] < desired[key] : current[key] > desired[key]),
  );
  expect(outcome).toBe(
    plan?.length ? 'planned' : failed.length > 0 ? 'unknown' : violated.length > 0 ? 'no-plan' : 'no-change',
  );
  for (const part of [
    ...(plan ?? []).map(({ name }) => name),
    ...failed,
    ...violated.flatMap((key) => [`${key} is ${current[key]}`, `of ${desired[key]}`]),
  ])
    expect(verdict).toContain(part);
  if (violated.length > 0) expect(verdict).not.toContain('is unknown');
  expect(/\bmet\b/.test(verdict)).toBe(failed.length + violated.length === 0);
}

it.skipIf(!CORPUS)('gives every round of the samples a true verdict, and skips the effects by name', async () => {
  for (const name of readdirSync(corpusPath('ido/samples')).filter((each) => each.startsWith('trace'))) {
    const text = readFileSync(corpusPath(`ido/samples/${name}`), 'utf8');
    const [read, given] = [await readText(text), JSON.parse(text)];
    expect([read.warnings, read.skipped]).toEqual([
      [],
      name.includes('effects') ? [{ kind: "of the planner's effects", count: given.length }] : [],
    ]);
    if (name.includes('effects')) continue;
    const decisions = resolveAll(read);
    expect(decisions).toHaveLength(given.length);
    decisions.forEach((decision, at) => expectTrueVerdict(decision, given[at]));
    expect(decisions.map((decision) => writeDecision(decision)).join()).not.toContain('linkerd');
  }
});

it('gives any round a true verdict, which survives an export', async () => {
  const values = (value) => fc.record({ 'a/p99': value, 'a/throughput': value, 'throughput/power': fc.constant(0) });
  const plan = fc.constantFrom(
    null,
    [],
    [
      { name: 'scaleOut', properties: { factor: 2 } },
      { name: 'rmPod', properties: null },
    ],
  );
  const fields = fc.record({
    current_objectives: values(fc.constantFrom(-1, 0, 1, 1.25, 2)),
    desired_objectives: values(fc.constantFrom(0, 1)),
    plan,
  });
  await fc.assert(
    fc.asyncProperty(fields, async (given) => {
      const [decision] = await resolved(event(given));
      expectTrueVerdict(decision, given);
      const line = writeDecision(decision);
      expect(writeDecision((await resolved(JSON.parse(line)))[0])).toBe(line);
    }),
  );
});

it('reads any spelling of a time or a number alike, and does not guess at an unclear time', async () => {
  const at = Date.parse('2026-03-01T10:00:00Z');
  const spellings = [
    { $date: { $numberLong: String(at) } },
    { $date: at },
    '2026-03-01 10:00:00.000000',
    '2026-03-01T11:00:00+01:00',
    at,
    String(at / 1000),
  ];
  const canonical = event({
    current_objectives: { 'shop/rps': { $numberDouble: '5.0' } },
    desired_objectives: { 'shop/rps': { $numberInt: '9' } },
  });
  expect(await resolved(event(), canonical, ...spellings.map((timestamp) => event({ timestamp })))).toMatchObject([
    { requestedAt: '2026-03-01T10:00:00Z' },
  ]);
  for (const timestamp of ['0', '01/03/2026', { $date: 'soon' }])
    expect(await resolved(event({ timestamp }))).toMatchObject([
      { requestedAt: null, notes: expect.arrayContaining([expect.stringContaining('undated')]) },
    ]);
  const _id = { $oid: '65b8e70d1a454775358ae4a1' };
  expect(await resolved(event({ _id }), event({ _id, plan: [] }))).toHaveLength(1);
  expect(await resolved(event({ plan: 'scale' }))).toMatchObject([
    { error: { message: expect.stringContaining('plan') } },
  ]);
});

it('takes the direction, priority and activity from the objects in force, and says when it assumes', async () => {
  const outcomeWith = async (...objects) => explain((await resolved(event(), ...objects))[0]).outcome;
  const profile = (spec, metadata) => setting('KPIProfile', 'rps', { type: 'throughput', ...spec }, metadata);
  expect((await resolved(event()))[0].notes).toEqual([
    'Without a KPIProfile, it is assumed from the name that shop/rps is minimised.',
  ]);
  expect([
    await outcomeWith(profile({ minimize: false })),
    await outcomeWith(profile({})),
    await outcomeWith(profile({}, { uid: 'stored by an earlier release' })),
    await outcomeWith(
      profile({ minimize: false }, { creationTimestamp: '2026-01-01' }),
      profile({ minimize: true }, { creationTimestamp: '2026-04-01' }),
    ),
  ]).toEqual(['no-plan', 'no-change', 'no-plan', 'no-plan']);
  const [inactive] = await resolved(
    event({ plan: [{ name: 'scaleOut' }] }),
    setting('Intent', 'web', { active: false }),
  );
  expect([inactive.round.priority, explain(inactive).verdict]).toEqual([0.01, expect.stringContaining('inactive')]);
});

it('flags scaling that turns twice without a long pause', () => {
  const swings = (...moves) =>
    findSwings(
      moves.map(([minute, value], at) => ({
        id: String(at),
        requestedAt: new Date(minute * 60_000).toISOString(),
        cpu: null,
        plan: [{ name: 'scaleCPU', properties: [{ name: 'value', value: String(value) }] }],
      })),
    );
  expect(swings([0, 500], [1, 900], [2, 400], [3, 900])).toEqual([{ what: 'CPU', reversals: 2, ids: ['1', '2', '3'] }]);
  expect(swings([0, 500], [1, 900], [2, 400], [3, 300])).toEqual([]);
  expect(swings([0, 500], [1, 900], [2, 400], [99, 900])).toEqual([]);
});

it('never rounds a violation away', async () => {
  const [decision] = await resolved(
    event({ current_objectives: { 'shop/p99': 1.00000001 }, desired_objectives: { 'shop/p99': 1 } }),
  );
  expect(explain(decision).verdict).toContain('shop/p99 is 1.00000001');
});
