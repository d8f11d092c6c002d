import { sweep, type RetentionPolicy } from '../../archive/retention';
import type { Db } from '../../archive/tables';
import { MINUTE, SECOND } from '../../decision/time';
import { counted } from '../../explain/words';
import type { Reporter } from './protocol';

/** Applies the retention policy at the start, on a timer and after imports, one sweep at a time. */
export class Sweeper {
  private queue: Promise<void> = Promise.resolve();
  private queued = false;

  constructor(
    private readonly db: Db,
    private readonly policy: RetentionPolicy,
    private readonly reporter: Reporter,
  ) {
    setInterval(() => this.sweepSoon(), Math.max(Math.min(policy.retentionMs / 4, MINUTE), SECOND));
    this.sweepSoon();
  }

  sweepSoon(): void {
    if (this.queued) return;
    this.queued = true;
    this.queue = this.queue.then(async () => {
      this.queued = false;
      try {
        const swept = await sweep(this.db, this.policy, Date.now());
        if (swept > 0)
          this.reporter.notify(`Removed ${counted(swept, 'decision')} past --retention or --max-size.`, 'info');
      } catch (error) {
        this.reporter.notify(`Could not remove expired decisions: ${(error as Error).message}`);
      }
    });
  }
}
