import type { SourceStatus } from '../../api/responses';
import { noteWatched, type Span } from '../../archive/coverage';
import { inBatches, storeBatch } from '../../archive/store';
import { storePipelines } from '../../archive/storePipelines';
import type { Db } from '../../archive/tables';
import type { Decision } from '../../decision/model';
import { toIso } from '../../decision/time';
import type { Reader } from '../../formats/Reader';
import type { Reporter } from './protocol';

const WARNINGS_SHOWN = 10;

/** One thing that is watched in a cluster. */
export interface Source {
  archive(decisions: Iterable<Decision>, reader: Reader): Promise<void>;
  synced(): void;
  failed(fault: Pick<SourceStatus, 'state' | 'message' | 'fix'>): void;
}

/** The state of one cluster's sources, and the record of when any of them was being watched. */
export class Sources {
  private readonly statuses: SourceStatus[] = [];
  private span: Span | undefined;
  private saidAllMissing = false;

  constructor(
    private readonly cluster: string,
    private readonly lastSync: number | null,
    private readonly db: Db,
    private readonly reporter: Reporter,
  ) {}

  /** A Pipeline is configuration, so watching it alone does not mean that decisions are being seen. */
  add(resource: string, { givesDecisions = true } = {}): Source {
    const { cluster, lastSync, db, reporter } = this;
    const status: SourceStatus = {
      cluster,
      resource,
      state: 'connecting',
      message: null,
      fix: null,
      lastSync: lastSync === null ? null : toIso(lastSync),
      warnings: [],
    };
    this.statuses.push(status);
    const update = (change: Partial<SourceStatus>): void => {
      Object.assign(status, change);
      reporter.report({ sources: this.statuses });
    };
    update({});

    return {
      async archive(decisions, reader) {
        for (const batch of inBatches(decisions)) await storeBatch(db, batch, { cluster }, Date.now());
        if (reader.pipelines.length > 0) await storePipelines(db, reader.pipelines.splice(0), { cluster });
        const fresh = reader.takeWarnings().filter((warning) => !status.warnings.includes(warning));
        for (const warning of fresh) reporter.notify(`${cluster}: ${warning}`);
        status.warnings = [...status.warnings, ...fresh].slice(-WARNINGS_SHOWN);
      },
      synced: () => {
        const now = Date.now();
        if (status.state !== 'live') reporter.notify(`${cluster}: watching ${resource}.`);
        if (givesDecisions && this.span) this.span.to = now;
        else if (givesDecisions) void this.noteSpan((this.span = { from: now, to: now }));
        update({ state: 'live', message: null, fix: null, lastSync: toIso(now) });
      },
      failed: (fault) => {
        const wasLive = status.state === 'live';
        const isNews = this.statuses.every(({ state }) => state !== fault.state);
        update(fault.state === 'missing' ? { ...fault, lastSync: null } : fault);
        const allMissing = this.statuses.every(({ state }) => state === 'missing');
        if (fault.state !== 'missing' && isNews) reporter.notify(`${cluster}: ${fault.message} ${fault.fix}`);
        if (allMissing && !this.saidAllMissing)
          reporter.notify(`${cluster}: none of Cortex's CRDs is installed. ${fault.fix}`);
        this.saidAllMissing = allMissing;
        if (!wasLive || !givesDecisions) return;
        // Another source that is still live begins the next span at its next sync.
        void this.noteSpan();
        this.span = undefined;
      },
    };
  }

  async noteSpan(span = this.span): Promise<void> {
    // A write that fails here fails for decisions too, and is reported there.
    if (span) await noteWatched(this.db, this.cluster, span).catch(() => {});
  }
}
