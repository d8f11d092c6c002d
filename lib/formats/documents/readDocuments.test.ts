import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, it } from 'vitest';
import { entry, readText, schedulingDecision } from '../../testing/builders';
import { readDocuments } from './readDocuments';

const resources = ['a', 'b "[{\\', 'c'].map((name) => schedulingDecision(name, entry({ 'h,}]': 1 })));
const kindless = resources.map(({ metadata, spec }) => ({ metadata, spec }));
const json = (value) => JSON.stringify(value, null, 2);
const errorOf = (text, chunkSize, opening) =>
  readText(text, chunkSize, opening).then(
    () => 'no error',
    (error) => error.describe('f'),
  );
// Longer than the opening that is read ahead, so that chunk boundaries fall inside the text under test.
const PADDING = `{"kind":"${'P'.repeat(66_000)}"}\n`;

it.each(
  Object.entries({
    array: json(resources),
    'JSON Lines': resources.map((each) => JSON.stringify(each)).join('\r\n\r\n'),
    'JSON documents': resources.map(json).join('\n---\n'),
    "kubectl's List": json({ apiVersion: 'v1', items: resources, kind: 'List' }),
    'a typed List': json({ kind: 'SchedulingDecisionList', items: kindless }),
    'a typed List with its kind last': json({ items: kindless, kind: 'SchedulingDecisionList' }),
    'Lists in an array': json(resources.map((each) => ({ kind: 'List', items: [each] }))),
    'YAML documents': `# note\n---\n${resources.map((each) => dump(each)).join('---\n')}---\n`,
    'a YAML List': dump({ kind: 'List', items: resources }),
    'flow YAML': dump({ kind: 'List', items: resources }, { flowLevel: 0 }),
  }),
)('reads %s', async (_, text) => {
  const { decisions, skipped } = await readText(text);
  expect(decisions.map(({ subject }) => subject.id)).toEqual(['a', 'b "[{\\', 'c']);
  expect(skipped).toEqual([]);
});

it('counts other kinds, and a kind of the same name in another group', async () => {
  const { skipped } = await readText(
    json([{ kind: 'Secret' }, { kind: 'Secret' }, {}, { ...resources[0], apiVersion: 'other.io/v1' }]),
  );
  expect(skipped).toEqual([
    { kind: 'Secret', count: 2 },
    { kind: 'without a kind', count: 1 },
    { kind: 'SchedulingDecision', count: 1 },
  ]);
});

describe('however it is cut into chunks', () => {
  const item = fc.record({ kind: fc.constant('Thing'), data: fc.jsonValue() });
  const list = fc
    .tuple(fc.array(item), fc.constantFrom(0, 1))
    .map(([items, indent]) => JSON.stringify({ apiVersion: 'v1', items, kind: 'List' }, null, indent));
  const chunkSize = fc.integer({ min: 1, max: 40 });

  it('a List gives the items that JSON.parse gives', () =>
    fc.assert(
      fc.asyncProperty(list, chunkSize, async (text, size) => {
        const values = [];
        const chunks = [PADDING, ...text.match(new RegExp(`[^]{1,${size}}`, 'g'))];
        for await (const documents of readDocuments({ chunks })) values.push(...documents);
        expect(values.slice(1).map(({ value }) => value)).toEqual(JSON.parse(text).items);
      }),
    ));

  it('a damaged List is refused, with its place, exactly when JSON.parse refuses it', () =>
    fc.assert(
      fc.asyncProperty(
        list,
        chunkSize,
        fc.nat(),
        fc.constantFrom('', ',', '"', ']', '}', '[', '\\', '\n'),
        async (text, size, at, typo) => {
          const place = 1 + (at % (text.length - 1));
          const damaged = text.slice(0, place) + typo + text.slice(place + 1);
          const valid = await Promise.resolve(damaged)
            .then(JSON.parse)
            .then(
              () => true,
              () => false,
            );
          expect(await errorOf(damaged, size, PADDING)).toMatch(
            valid ? 'no error' : /^f, line \d+, column \d+: not valid JSON/,
          );
        },
      ),
      { numRuns: 600 },
    ));
});

it.each([
  ['{"kind":"List","items":[\n  {"a":1},\n  {"a":oops}\n]}', 'f, line 3, column 8: not valid JSON: unexpected text.'],
  ['{"items":[{}],\n "kind" "List"}', 'f, line 2, column 9: not valid JSON: a colon is expected.'],
  ['[{"a":1},]', 'f, line 1, column 10: not valid JSON: a value is expected.'],
  ['{"format":"whyhere/v1","decisions":[\n', 'cut off'],
  ['{"format":"whyhere/v2","decisions":[]}', 'Upgrade whyhere'],
  ['a: 1\n b: 2', 'f, line 2, column 3: not valid YAML'],
  ['NAME   STATE\nvm-1   resolved', 'add -o json'],
  [' \n', 'it is empty'],
  ['['.repeat(101), 'limit of 100 levels'],
  [`a: ${'['.repeat(100)}${']'.repeat(100)}`, 'limit of 100 levels'],
  [`a: ${'['.repeat(9000)}`, 'limit of 100 levels'],
  ['a: &a [*a]', /limit of 100 levels|not valid YAML/],
  [
    ['k0: &k0 [x]', ...Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`)].join(
      '\n',
    ),
    'aliases expand past',
  ],
])('refuses bad input %#', async (text, message) => expect(await errorOf(text)).toMatch(message));

it('reads exactly 100 levels', async () => {
  for (const text of [`{"a":${'['.repeat(99)}1${']'.repeat(99)}}`, `a: ${'['.repeat(99)}1${']'.repeat(99)}`])
    expect(await errorOf(text)).toBe('no error');
});

it('refuses a file past its limit by its size alone, unless it is an export', async () => {
  const start = (text, mib) => readDocuments({ chunks: [text], size: mib * 2 ** 20 + 1 }).next();
  await expect(start('kind: List', 64)).rejects.toThrow(/64 MiB for a YAML file. Use JSON/);
  await expect(start('{"kind":"List"}', 256)).rejects.toThrow(/256 MiB/);
  await expect(start('{"format":"whyhere/v1","decisions":[]}', 9999)).resolves.toMatchObject({ done: false });
});
