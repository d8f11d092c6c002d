import { compareUtf8 } from '../../decision/hosts';
import type { Decision, Subject } from '../../decision/model';
import { changesByStep, type Changes } from './changes';
import { rerank } from './rerank';

export const BACKTEST_CAVEAT =
  'Each decision is re-ranked on its own, so the effect of one placement on the next is not modelled.';

export interface Example {
  id: string;
  subject: Subject;
  requestedAt: string | null;
  was: string | null;
  wouldBe: string | null;
}

const USUAL_EXAMPLES = 20;
export const MOST_EXAMPLES = 20_000;

/** Adds up what some changes would have done to many decisions. Each is changed, undecidable or unchanged. */
export class Backtest {
  examined = 0;
  changed = 0;
  undecidable = 0;
  readonly examples: Example[] = [];
  readonly undecidableExamples: Example[] = [];
  private readonly hosts = new Map<string, { host: string; gained: number; lost: number }>();

  constructor(
    private readonly changes: Changes,
    private readonly mostExamples: number = USUAL_EXAMPLES,
  ) {}

  add(decision: Decision, was: string | null): void {
    this.examined++;
    const { id, subject, requestedAt, hosts, steps, error, offered } = decision;
    if (error || offered === 0 || decision.recorded.outcome === 'not-attempted') return;
    const byStep = changesByStep(steps, this.changes);
    // A step that did not run changes nothing, but a record without scores does not say which steps ran.
    const untouched = byStep.every((change) => change === undefined);
    if (untouched && decision.evidence !== 'summary' && steps.length > 0 && decision.recorded.outcome !== 'unknown')
      return;

    const { winner, decidable } = rerank(decision, byStep);
    const wouldBe = winner === null ? null : hosts[winner];
    const lacksSteps = steps.length === 0 && decision.dropped.length > 0;
    // A replay that misses the real result would count that as the effect of any change.
    if (!decidable || lacksSteps || (decision.evidence === 'replayed' && decision.replay?.agreement === 'differs')) {
      if (this.undecidable++ < this.mostExamples)
        this.undecidableExamples.push({ id, subject, requestedAt, was, wouldBe: null });
    } else if (!untouched && wouldBe !== was) {
      if (this.changed++ < this.mostExamples) this.examples.push({ id, subject, requestedAt, was, wouldBe });
      if (wouldBe !== null) this.tallyOf(wouldBe).gained++;
      if (was !== null) this.tallyOf(was).lost++;
    }
  }

  /** Those that gain most first, and those that lose most last. */
  get shifts(): { host: string; gained: number; lost: number }[] {
    return [...this.hosts.values()].sort(
      (a, b) => b.gained - b.lost - (a.gained - a.lost) || compareUtf8(a.host, b.host),
    );
  }

  private tallyOf(host: string): { gained: number; lost: number } {
    if (!this.hosts.has(host)) this.hosts.set(host, { host, gained: 0, lost: 0 });
    return this.hosts.get(host)!;
  }
}
