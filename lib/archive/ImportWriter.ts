import { setImmediate as nextTurn } from 'node:timers/promises';
import type { PipelineVersion } from '../decision/attempt/pipeline';
import type { Decision } from '../decision/model';
import { inBatches, storeBatch, type StoreCounts } from './store';
import { storePipelines } from './storePipelines';
import type { Db } from './tables';
import { bumpRevision, write } from './write';

/** Stands in for the digest of an import that is added to again and again. */
export const FEED = 'feed';
const NO_NOTES = JSON.stringify({ skipped: [], warnings: [], warningCount: 0 });

/** Stores one import in batches. It is listed as unfinished until `finish`. */
export class ImportWriter {
  private readonly counts = { records: 0, added: 0, replaced: 0, unchanged: 0 };

  private constructor(
    private readonly db: Db,
    readonly importId: number,
    private readonly isFeed: boolean,
  ) {}

  /** `digest` is of the content. The same file under the same name is one import, however often it is read. */
  static async begin(db: Db, name: string, digest: string, now: number): Promise<ImportWriter> {
    const { id } = await write(db, async (tx) => {
      const state = { imported_at: now, complete: 0 as const };
      const again = await tx
        .updateTable('imports')
        .set(state)
        .where('name', '=', name)
        .where('digest', '=', digest)
        .returning('id')
        .executeTakeFirst();
      return (
        again ??
        tx
          .insertInto('imports')
          .values({ name, digest, notes: NO_NOTES, ...state })
          .returning('id')
          .executeTakeFirstOrThrow()
      );
    });
    return new ImportWriter(db, id, digest === FEED);
  }

  addPipelines(versions: PipelineVersion[]): Promise<void> {
    return storePipelines(this.db, versions, { importId: this.importId });
  }

  async add(decisions: Iterable<Decision>, now: number, onProgress?: (stored: number) => void): Promise<void> {
    for (const batch of inBatches(decisions)) {
      const stored = await storeBatch(this.db, batch, { importId: this.importId }, now);
      for (const name of ['added', 'replaced', 'unchanged'] as const) this.counts[name] += stored[name];
      this.counts.records += batch.length;
      onProgress?.(this.counts.records);
      await nextTurn();
    }
  }

  /** The notes are stored as JSON, and given back by `listImports`. */
  async finish(notes: object): Promise<StoreCounts & { importId: number; records: number; decisions: number }> {
    await write(this.db, async (tx) => {
      await tx
        .updateTable('imports')
        .set({ complete: 1, notes: JSON.stringify(notes) })
        .where('id', '=', this.importId)
        .execute();
      await bumpRevision(tx);
    });
    if (this.isFeed) return { importId: this.importId, decisions: this.counts.records, ...this.counts };
    const { decisions } = await this.db
      .selectFrom('import_records')
      .innerJoin('records', 'id', 'record_id')
      .select((eb) => eb.fn.count<number>('decision_id').distinct().as('decisions'))
      .where('import_id', '=', this.importId)
      .executeTakeFirstOrThrow();
    return { importId: this.importId, decisions, ...this.counts };
  }
}
