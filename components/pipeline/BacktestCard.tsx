import { Play } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import type { PipelineReport } from '@/lib/api/fleet';
import { withQuery } from '@/lib/api/paths';
import { BACKTEST_CAVEAT, MOST_EXAMPLES } from '@/lib/explain/whatIf/Backtest';
import { describeChanges, toQuery } from '@/lib/explain/whatIf/changes';
import { formatCount } from '@/lib/explain/words';
import { useChanges } from '../decision/changesUrl';
import { StepSwitch, WeightInput } from '../decision/StepControls';
import { Card } from '../ui/Card';
import { Name } from '../ui/Name';
import { Notice } from '../ui/Notice';
import { useRange } from '../ui/RangePage';
import { BacktestOutcome } from './BacktestOutcome';
import { useBacktest } from './useBacktest';

export function BacktestCard({ pipeline, steps }: { pipeline: string; steps: PipelineReport['steps'] }): ReactNode {
  const [range] = useRange();
  const [changes, setChanges] = useChanges();
  const { state, run, cancel } = useBacktest();
  const progress = state && 'progress' in state ? state.progress : null;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void run(withQuery('/backtest', { pipeline, ...range, ...toQuery(changes), examples: String(MOST_EXAMPLES) }));
  };

  return (
    <div id="backtest">
      <Card title="Backtest" hint={`Which decisions of this time range would have changed? ${BACKTEST_CAVEAT}`}>
        <form onSubmit={submit} className="flex flex-col gap-3">
          <ul className="max-w-5xl gap-x-10 lg:columns-2">
            {steps.map(({ name, isFilter, weight }) => (
              <li key={name} className="flex min-h-8 break-inside-avoid items-center gap-2">
                <StepSwitch label={name} changes={changes} onChange={setChanges} />
                <span title={weight === null ? undefined : `Its latest weight is ${weight}.`} className="mr-auto">
                  <Name>{name}</Name>
                </span>
                {!isFilter && <WeightInput label={name} changes={changes} onChange={setChanges} actual={null} />}
              </li>
            ))}
          </ul>
          <div className="flex flex-wrap items-center gap-3">
            <button
              className="button border-accent bg-accent-soft text-accent"
              disabled={describeChanges(changes) === '' || progress !== null}
            >
              <Play />
              Run the backtest
            </button>
            {describeChanges(changes) === '' && (
              <span className="text-muted">Switch a step off or give it a weight first.</span>
            )}
            {progress && (
              <>
                <progress
                  aria-label="Backtest progress"
                  value={progress.total > 0 ? progress.examined / progress.total : undefined}
                />
                <span className="text-muted tabular-nums">
                  {formatCount(progress.examined)} of {formatCount(progress.total)}
                </span>
                <button type="button" className="button" onClick={cancel}>
                  Cancel
                </button>
              </>
            )}
          </div>
        </form>
        <div aria-live="polite" className="pt-4 empty:hidden">
          {state && 'error' in state && <Notice tone="bad">{state.error}</Notice>}
          {state && 'result' in state && <BacktestOutcome {...state.result} />}
        </div>
      </Card>
    </div>
  );
}
