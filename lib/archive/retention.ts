import { setImmediate as nextTurn } from 'node:timers/promises';
import { sql } from 'kysely';
import { resolveId } from './lookUp';
import { deleteRecords } from './refresh';
import { countAll, usedBytes } from './statistics';
import { flag, type Db } from './tables';
import { bumpRevision, write } from './write';

export interface RetentionPolicy {
  /** Counted from when a record was archived or last imported, so that an old file does not vanish on arrival. */
  retentionMs: number;
  maxBytes: number;
}

const SWEEP_BATCH = 500;

export function setKept(db: Db, id: string, kept: boolean): Promise<boolean> {
  return write(db, async (tx) => {
    const decisionId = await resolveId(tx, id);
    if (decisionId === null) return false;
    await tx
      .updateTable('records')
      .set({ kept: flag(kept) })
      .where('decision_id', '=', decisionId)
      .execute();
    await tx
      .updateTable('decisions')
      .set({ kept: flag(kept) })
      .where('id', '=', decisionId)
      .execute();
    await bumpRevision(tx);
    return true;
  });
}

/** Deletes what has expired, then the oldest until the archive fits. Returns how many decisions went. */
export async function sweep(db: Db, { retentionMs, maxBytes }: RetentionPolicy, now: number): Promise<number> {
  let swept = 0;
  const deleteOldest = async (count: number, before: number): Promise<boolean> => {
    const deleted = await write(db, (tx) => deleteBatch(tx, count, before));
    swept += deleted;
    await nextTurn();
    return deleted > 0;
  };

  while (await deleteOldest(SWEEP_BATCH, now - retentionMs));
  for (let used = await usedBytes(db); used > maxBytes; used = await usedBytes(db)) {
    // Half of the estimate, as decisions differ in size and a deletion cannot be undone.
    const estimate = Math.ceil(((1 - maxBytes / used) * (await countAll(db))) / 2);
    if (!(await deleteOldest(Math.min(estimate, SWEEP_BATCH), Number.MAX_SAFE_INTEGER))) break;
    // The search index only frees a deleted row's space when its segments are merged.
    await sql`insert into decision_search (decision_search, rank) values ('merge', -500)`.execute(db);
  }

  await write(db, (tx) =>
    tx
      .deleteFrom('watch_spans')
      .where('ended_at', '<', now - retentionMs)
      .execute(),
  );
  if (swept > 0) await returnFreedSpace(db);
  return swept;
}

async function deleteBatch(tx: Db, count: number, before: number): Promise<number> {
  const oldest = await tx
    .selectFrom('decisions')
    .select('id')
    .where('kept', '=', 0)
    .where('retain_from', '<', before)
    .orderBy('retain_from')
    .orderBy('at')
    .limit(count)
    .execute();
  if (oldest.length === 0) return 0;
  const records = await tx
    .selectFrom('records')
    .select('id')
    .where(
      'decision_id',
      'in',
      oldest.map(({ id }) => id),
    )
    .execute();
  await deleteRecords(
    tx,
    records.map(({ id }) => id),
  );
  await tx
    .deleteFrom('imports')
    .where('complete', '=', 1)
    .where('id', 'not in', tx.selectFrom('pipelines').select('import_id'))
    .where((eb) =>
      eb.not(eb.exists(eb.selectFrom('import_records').select('record_id').whereRef('import_id', '=', 'imports.id'))),
    )
    .execute();
  return oldest.length;
}

async function returnFreedSpace(db: Db): Promise<void> {
  await sql`pragma incremental_vacuum`.execute(db);
  await sql`pragma wal_checkpoint(passive)`.execute(db);
}
