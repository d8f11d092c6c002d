import { Play } from 'lucide-react';
import Link from 'next/link';
import type { FormEvent, ReactNode } from 'react';
import { describeBacktest, type BacktestResult, type PipelineReport } from '@/lib/api/fleet';
import { hostPath, withQuery } from '@/lib/api/paths';
import { subjectLabel } from '@/lib/explain/labels';
import { BACKTEST_CAVEAT } from '@/lib/explain/whatIf/Backtest';
import { describeChanges, toQuery } from '@/lib/explain/whatIf/changes';
import { formatCount } from '@/lib/explain/words';
import { useChanges } from '../decision/changesUrl';
import { StepSwitch, WeightInput } from '../decision/StepControls';
import { Card } from '../ui/Card';
import { Name } from '../ui/Name';
import { Notice } from '../ui/Notice';
import { useRange } from '../ui/RangePage';
import { Time } from '../ui/Time';
import { useBacktest } from './useBacktest';

const HOSTS_SHOWN = 8;

export function BacktestCard({ pipeline, steps }: { pipeline: string; steps: PipelineReport['steps'] }): ReactNode {
  const [range] = useRange();
  const [changes, setChanges] = useChanges();
  const { state, run, cancel } = useBacktest();
  const progress = state && 'progress' in state ? state.progress : null;
  const submit = (event: FormEvent): void => {
    event.preventDefault();
    void run(withQuery('/backtest', { pipeline, ...range, ...toQuery(changes) }));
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
          {state && 'result' in state && <Result {...state.result} />}
        </div>
      </Card>
    </div>
  );
}

function Result(result: BacktestResult): ReactNode {
  return (
    <div className="grid gap-x-10 gap-y-4 rounded-lg border-2 border-dashed border-series-2 p-4 md:grid-cols-2">
      <p className="text-lg wrap-anywhere md:col-span-2">
        <strong className="font-semibold text-series-2">Hypothetical.</strong> {describeBacktest(result)}
      </p>
      <Shifts title="Hosts that gain" shifts={result.gainers} />
      <Shifts title="Hosts that lose" shifts={result.losers} />
      <Examples title="Decisions that change" total={result.changed} examples={result.examples} />
      <Examples
        title="Decisions that cannot be known"
        total={result.undecidable}
        examples={result.undecidableExamples.slice(0, 5)}
        undecidable
      />
    </div>
  );
}

function Shifts({ title, shifts }: { title: string; shifts: BacktestResult['gainers'] }): ReactNode {
  if (shifts.length === 0) return null;
  return (
    <div>
      <h3 className="column-title">
        {title}
        {shifts.length > HOSTS_SHOWN && `: ${HOSTS_SHOWN} of ${formatCount(shifts.length)}`}
      </h3>
      <ul>
        {shifts.slice(0, HOSTS_SHOWN).map(({ host, gained, lost, net }) => (
          <li key={host} className="flex items-baseline gap-3 py-1 tabular-nums">
            <Link className="link mr-auto" prefetch={false} href={hostPath(host)}>
              <Name>{host}</Name>
            </Link>
            <span className="text-xs text-muted">
              gains {formatCount(gained)}, loses {formatCount(lost)}
            </span>
            <span className="w-12 text-right font-semibold">
              {net > 0 ? '+' : '−'}
              {formatCount(Math.abs(net))}
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}

function Examples({
  title,
  total,
  examples,
  undecidable,
}: {
  title: string;
  total: number;
  examples: BacktestResult['examples'];
  undecidable?: boolean;
}): ReactNode {
  if (examples.length === 0) return null;
  return (
    <div className="md:col-span-2">
      <h3 className="column-title">
        {title}
        {total > examples.length && `: the latest ${examples.length}`}
      </h3>
      <ul aria-label={title}>
        {examples.map((example) => (
          <li key={example.id} className="flex flex-wrap gap-x-4 py-1">
            <Link className="link" prefetch={false} href={example.link}>
              <Name>{subjectLabel(example)}</Name>
            </Link>
            <span className="wrap-anywhere">
              {example.was ?? 'no host'} → {undecidable ? '?' : (example.wouldBe ?? 'no host')}
            </span>
            <span className="ml-auto text-muted">
              <Time time={example.requestedAt} />
            </span>
          </li>
        ))}
      </ul>
    </div>
  );
}
