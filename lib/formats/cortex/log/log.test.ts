import fc from 'fast-check';
import { expect, it } from 'vitest';
import { explain } from '../../../explain/explain';
import { readText, resolveAll, resolved } from '../../../testing/builders';
import { history, logLines, pipeline, TOTALS } from '../../../testing/cortex';
import { Reader } from '../../Reader';
import { exportDecision } from '../../whyhere/exportDecision';

const one = async (...records) => exportDecision((await resolved(...records))[0]);

it('gives a whole decision, with reasons, a failed filter, and weighers in configured order', async () => {
  expect(await one(...logLines(), pipeline())).toMatchObject({
    subject: { kind: 'vm', id: 'vm-1' },
    globalRequestId: 'greq-1',
    steps: [
      { rejected: { d: ['filtering host due to insufficient CPU capacity: requested 8, available 2'] } },
      { name: 'pack', multiplier: 2 },
      { name: 'spread' },
    ],
    stepsNotRun: [{ name: 'in_zone', cause: 'failed' }],
    warnings: ['The filter in_zone failed, which let every host pass it: no data for ….'],
    explanation: { winner: 'a', finalScores: TOTALS },
  });
});

it("reads kubectl's prefixes, other programs' lines, an overlap and a cut-off end", async () => {
  const lines = logLines().map(
    (line) => `[pod/cortex-0/manager] 2026-08-01T10:00:00.000000001Z ${JSON.stringify(line)}`,
  );
  const text = [
    'I0801 leader elected {',
    '{"time":"x","level":"INFO","msg":"synced"}',
    ...lines.slice(0, 7),
    ...lines,
    lines[0].slice(0, 99),
  ].join('\r\n');
  const read = await readText(text, 50);
  expect(resolveAll(read)).toEqual(await resolved(...logLines()));
  expect(read.skipped.map(({ count }) => count)).toEqual([2, 1]);
});

it('gives the same decisions however requests interleave, retries included', async () => {
  const streams = [
    logLines(),
    [
      ...logLines({ request: 'req-2', vm: 'vm-2' }),
      ...logLines({ request: 'req-2', vm: 'vm-2', time: '2026-08-01T10:00:01Z' }),
    ],
  ];
  const sorted = (decisions) => decisions.toSorted((a, b) => a.id.localeCompare(b.id));
  const expected = sorted(await resolved(...streams.flat()));
  expect(expected).toHaveLength(3);
  const turns = streams.flatMap((lines, stream) => lines.map(() => stream));
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray(turns, { minLength: turns.length }), async (order) => {
      const left = streams.map((lines) => [...lines]);
      expect(sorted(await resolved(...order.map((stream) => left[stream].shift())))).toEqual(expected);
    }),
    { numRuns: 50 },
  );
});

it('whichever lines are missing, it says so or loses nothing, and never names a wrong winner, filter or multiplier', async () => {
  const lines = logLines();
  await fc.assert(
    fc.asyncProperty(fc.subarray(lines, { minLength: 9 }), async (kept) => {
      const { warnings, steps, explanation, errorKind } = await one(...kept);
      expect(errorKind).toBeNull();
      expect(['a', null]).toContain(explanation.winner);
      expect([['fits'], []]).toContainEqual(explanation.deletedHosts.d ?? []);
      for (const { name, multiplier } of steps) expect([null, { pack: 2, spread: -0.5 }[name]]).toContain(multiplier);
      if (!warnings.join().includes('incomplete'))
        expect(explanation).toMatchObject({ finalScores: TOTALS, deletedHosts: { d: ['fits'] } });
    }),
  );
});

it('warns of an evacuation, whichever record says that it is one', async () => {
  const shuffle = {
    time: '2026-08-01T10:00:01Z',
    level: 'INFO',
    msg: 'shuffled top hosts for evacuation',
    k: 3,
    hosts: ['b', 'a', 'c'],
  };
  for (const records of [
    logLines({ intent: 'evacuate' }),
    [...logLines(), history({ intent: 'evacuate' })],
    [...logLines(), shuffle],
  ]) {
    expect((await one(...records)).warnings.join()).toContain('shuffles its top three');
  }
});

it('lets go of runs that never finish, by their number and by their age', () => {
  const reader = new Reader();
  const [, start] = logLines();
  let given = 0;
  for (let number = 0; number < 5000; number++)
    given += [...reader.read({ value: { ...start, req: `r${number}` } })].length;
  expect(given).toBe(3000);
  expect([...reader.pause(0)]).toEqual([]);
  expect([...reader.pause(3_600_000)].map((run) => explain(run).outcome)).toEqual(Array(2000).fill('unknown'));
});
