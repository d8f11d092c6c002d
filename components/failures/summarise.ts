import type { Counts } from '@/lib/api/responses';
import { counted, formatCount, listOf } from '@/lib/explain/words';

const OTHER_FAILURES = new Map([
  ['no-candidates', 'had no candidates'],
  ['error', 'ended in an error'],
]);

/** A facet's counts ignore its own filter, so those of no-host decisions hold the other outcomes too. */
export function otherFailures({ facets }: Counts): Counts['facets']['outcome']['values'] {
  return facets.outcome.values.filter(({ value }) => OTHER_FAILURES.has(value));
}

/** It accounts for every decision that the shares of the causes are taken from. */
export function summarise(counts: Counts): string {
  const { total, facets } = counts;
  const [top] = facets.lastStep.values;
  const others = otherFailures(counts).map(({ value, count }) => `${formatCount(count)} ${OTHER_FAILURES.get(value)}`);
  if (total === 0)
    return others.length === 0
      ? 'No decision of this time range was left without a host.'
      : `No step removed the last hosts in this time range, but ${listOf(others)}.`;
  const cause = top ? `; in ${formatCount(top.count)}, ${top.value} removed the last ones` : '';
  const rest = others.length > 0 ? ` Another ${listOf(others)}.` : '';
  return `${counted(total, 'decision was', 'decisions were')} left without a host${cause}.${rest}`;
}
