import { expect, it } from 'vitest';
import { summarise } from './summarise';

const facet = (counts) => ({ values: Object.entries(counts).map(([value, count]) => ({ value, count })) });
const sentence = (outcomes, steps) =>
  summarise({ total: outcomes['no-host'] ?? 0, facets: { outcome: facet(outcomes), lastStep: facet(steps) } });

it('accounts for every kind of failure that the causes list', () => {
  expect(sentence({ placed: 9, 'no-host': 29, 'no-candidates': 2, error: 1 }, { fits: 14 })).toBe(
    '29 decisions were left without a host; in 14, fits removed the last ones. Another 2 had no candidates and 1 ended in an error.',
  );
  expect(sentence({ error: 3 }, {})).toBe(
    'No step removed the last hosts in this time range, but 3 ended in an error.',
  );
  expect(sentence({ placed: 9 }, {})).toBe('No decision of this time range was left without a host.');
});
