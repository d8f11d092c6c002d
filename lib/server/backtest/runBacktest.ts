import type { BacktestQuery } from '../../api/filterQuery';
import type { BacktestProgress, BacktestResult } from '../../api/fleet';
import { decisionPath, withQuery } from '../../api/paths';
import { countValues, mostFirst } from '../../archive/facets';
import { scanPipeline } from '../../archive/fleet';
import { loadVisiblePipelines } from '../../archive/pipelines';
import { listRoleDays } from '../../archive/roleCounts';
import type { Db } from '../../archive/tables';
import { Backtest, BACKTEST_CAVEAT, type Example } from '../../explain/whatIf/Backtest';
import { describeChanges, toQuery } from '../../explain/whatIf/changes';

/** Why the backtest cannot be run as asked, or null. */
export async function findMistake(db: Db, { pipeline, weight, without }: BacktestQuery): Promise<string | null> {
  const pipelines = (await countValues(db, {}, 'pipeline')).sort(mostFirst).map(({ value }) => value);
  if (!pipelines.includes(pipeline))
    return `The archive has no decision of a pipeline "${pipeline}". Its pipelines: ${pipelines.join(', ') || 'none'}.`;

  const configured = (await loadVisiblePipelines(db, pipeline)).flatMap(({ steps }) => steps.map(({ name }) => name));
  const ran = (await listRoleDays(db, pipeline)).flatMap(({ role }) =>
    role.startsWith('ran:') ? role.slice('ran:'.length) : [],
  );
  const steps = [...new Set([...configured, ...ran])];
  const named = [...without, ...weight.map(([step]) => step)];
  const unknown = named.find(
    (step) => !steps.includes(step) && !steps.includes(step.replace(/ \((filter|score|step \d+)\)$/, '')),
  );
  const known = `Its steps: ${steps.join(', ') || 'none are recorded'}.`;
  if (unknown !== undefined) return `The pipeline ${pipeline} has no step "${unknown}". ${known}`;
  return named.length === 0 ? `Give a weight to change or a step to leave out. ${known}` : null;
}

/** Null if it was cancelled. */
export async function runBacktest(
  db: Db,
  query: BacktestQuery,
  onProgress: (progress: BacktestProgress) => void,
  { signal, linkBase = '' }: { signal?: AbortSignal; linkBase?: string } = {},
): Promise<BacktestResult | null> {
  const { pipeline, weight, without, examples, ...range } = query;
  const changes = { without, weights: weight };
  const total = (await countValues(db, { ...range, pipeline: [pipeline] }, 'pipeline')).at(0)?.count ?? 0;
  const backtest = new Backtest(changes, examples);
  for await (const page of scanPipeline(db, pipeline, range)) {
    if (signal?.aborted) return null;
    for (const [decision, winner] of page) backtest.add(decision, winner);
    onProgress({ examined: backtest.examined, total });
  }

  const { examined, changed, undecidable } = backtest;
  const shifts = backtest.shifts.map((shift) => ({ ...shift, net: shift.gained - shift.lost }));
  const withLink = (example: Example): Example & { link: string } => ({
    ...example,
    link: linkBase + withQuery(decisionPath(example.id), toQuery(changes)),
  });
  return {
    pipeline,
    changes: describeChanges(changes),
    examined,
    changed,
    undecidable,
    gainers: shifts.filter(({ net }) => net > 0),
    losers: shifts.filter(({ net }) => net < 0).reverse(),
    examples: backtest.examples.map(withLink),
    undecidableExamples: backtest.undecidableExamples.map(withLink),
    caveat: BACKTEST_CAVEAT,
  };
}
