import { createStep } from '../../decision/create';
import type { HostColumns, HostMap } from '../../decision/HostColumns';
import type { RecordedResult, Step } from '../../decision/model';

/** A step whose scores wait for its multiplier. Decisions and the log give activations raw, before tanh. */
export function rawStep(columns: HostColumns, name: string, position: number, activations: HostMap): Step {
  const { values, marks } = columns.read(activations, `step ${position + 1} (${name})`);
  return createStep(name, marks.length, { marks, activations: values, transform: 'tanh' });
}

export function recordedResult(
  columns: HostColumns,
  ordered: string[],
  totals: HostMap | null | undefined,
): RecordedResult {
  return {
    outcome: null,
    ranking: [...new Set(ordered)].map((host) => columns.positionOf(host, 'the ranking')),
    totals: totals ? columns.read(totals, 'the totals', { absent: NaN }).values : null,
  };
}
