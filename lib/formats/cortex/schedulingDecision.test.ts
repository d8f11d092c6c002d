import { describe, expect, it } from 'vitest';
import { explain } from '../../explain/explain';
import { decisionOf, decisionsOf, entry, readText, schedulingDecision } from '../../testing/builders';
import { computeStatus } from './status';

const good = entry({ a: 1 });
const idsOf = (...entries) => decisionsOf(schedulingDecision('vm-1', ...entries)).map(({ id }) => id);

describe('ids', () => {
  it('never change, because links hold them', () => expect(idsOf(good)).toEqual(['20260301-93c579beea46aa7439f2']));

  it('tell retries with one request id apart, and do not depend on other entries', () => {
    const [first, retry] = idsOf(good, good);
    expect(retry).not.toBe(first);
    expect(idsOf({ ...good, id: 'other' }, good, good).slice(1)).toEqual([first, retry]);
  });

  it('do not depend on how the time is spelled', () => {
    expect(idsOf({ ...good, requestedAt: '2026-03-01 11:00:00+01:00' })).toEqual(idsOf(good));
  });
});

it.each([
  [entry({ a: 1 }, [['s', { z: 0 }]]), 'step 1 (s) lists host "z", which is not in the input'],
  [entry({ a: '0.5' }), 'the input gives host "a" the text "0.5" where a number belongs'],
  [entry({ a: 1 }, [['s', { a: null }]]), 'step 1 (s) gives host "a" null where a number belongs'],
  [entry({ a: Infinity }), 'not within'],
  [{ ...good, requestedAt: '01/03/2026' }, 'requestedAt: "01/03/2026" is not a clear date'],
  [{ ...good, pipeline: { outputs: [{}] } }, 'pipeline.outputs[0].step is missing'],
  [
    { ...good, pipeline: { outputs: [{ step: 's', activation: { a: 0 } }] } },
    'has "activation" where "activations" belongs',
  ],
  [{ ...good, input: undefined, inputs: { a: 1 } }, 'has "inputs" where "input" belongs'],
  [null, 'the entry: expected object'],
  [entry({ a: 1 }, Array(201).fill(['s'])), 'limit of 200 steps'],
  [entry(Object.fromEntries(Array.from({ length: 20_001 }, (_, host) => [host, 0]))), 'limit of 20,000 hosts'],
])('invalid entry %# becomes an error, and its neighbours load', (bad, cause) => {
  const explanations = decisionsOf(schedulingDecision('vm-1', good, bad, good)).map(explain);
  expect(explanations.map(({ outcome }) => outcome)).toEqual(['placed', 'error', 'placed']);
  expect(explanations[1].verdict).toContain(cause);
});

it("an empty input is no-candidates, though its status is still Cortex's error", () => {
  const resource = schedulingDecision('vm-1', entry({}, [['s', { a: 0 }]]));
  expect(explain(decisionsOf(resource)[0]).outcome).toBe('no-candidates');
  expect(computeStatus(resource).error).toBe('Decision req-1: No hosts provided in input');
});

it('a resource with no entries or no name gives a warning and no decision', async () => {
  const { decisions, warnings } = await readText(
    JSON.stringify([schedulingDecision('vm-1'), schedulingDecision(undefined, good)]),
  );
  expect(decisions).toEqual([]);
  expect(warnings).toEqual([
    'SchedulingDecision vm-1 has no entries in spec.decisions',
    'record 2 was left out: metadata.name is missing',
  ]);
});

it('ignores the status, and the case of field names', () => {
  const pipeline = { Name: '', Outputs: [{ Step: 's', Activations: { a: 0.5 } }] };
  const typed = {
    ...schedulingDecision('vm-1', { ...good, pipeline }),
    kind: 'schedulingdecision',
    status: { state: 'error' },
  };
  expect(decisionsOf(typed)).toEqual([decisionOf({ a: 1 }, [['s', { a: 0.5 }]])]);
});

it('reads memory as a count of MB', () => {
  const flavor = { name: 'f', requests: { cpu: 8, memory: '32k', storage: '1Ki' } };
  expect(decisionOf({ a: 1 }, [], { flavor }).flavor).toEqual({ name: 'f', vcpus: 8, memoryMb: 32_000, diskGb: 1024 });
});
