import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Decision } from '../decision/model';
import { toIso } from '../decision/time';
import { deleteRecords } from './refresh';
import { inBatches, storeBatch, type StoreCounts } from './store';
import type { Db } from './tables';
import { bumpRevision, write } from './write';

export interface NewImport {
  name: string;
  /** Of the content. The same file under the same name is one import, however often it is read. */
  digest: string;
  /** Stored as JSON, and given back by `listImports`. */
  notes: object;
  decisions: Iterable<Decision>;
}

export interface ImportRow<Notes> {
  id: number;
  name: string;
  importedAt: string;
  complete: boolean;
  /** How many of its records the archive still holds. */
  decisions: number;
  notes: Notes;
}

export async function storeImport(
  db: Db,
  { name, digest, notes, decisions }: NewImport,
  now: number,
  onProgress: (stored: number) => void = () => {},
): Promise<StoreCounts & { importId: number }> {
  const importId = await write(db, async (tx) => {
    const again = await tx
      .updateTable('imports')
      .set({ imported_at: now, complete: 0 })
      .where('name', '=', name)
      .where('digest', '=', digest)
      .returning('id')
      .executeTakeFirst();
    const fresh = { name, digest, imported_at: now, complete: 0 as const, notes: JSON.stringify(notes) };
    return (again ?? (await tx.insertInto('imports').values(fresh).returning('id').executeTakeFirstOrThrow())).id;
  });

  const total: StoreCounts = { added: 0, replaced: 0, unchanged: 0 };
  for (const batch of inBatches(decisions)) {
    const counts = await storeBatch(db, batch, { importId }, now);
    total.added += counts.added;
    total.replaced += counts.replaced;
    total.unchanged += counts.unchanged;
    onProgress(total.added + total.replaced + total.unchanged);
    await nextTurn();
  }

  await write(db, async (tx) => {
    await tx.updateTable('imports').set({ complete: 1 }).where('id', '=', importId).execute();
    await bumpRevision(tx);
  });
  return { importId, ...total };
}

export async function listImports<Notes>(db: Db): Promise<ImportRow<Notes>[]> {
  const rows = await db
    .selectFrom('imports')
    .selectAll()
    .select((eb) =>
      eb
        .selectFrom('import_records')
        .select(eb.fn.countAll<number>().as('count'))
        .whereRef('import_id', '=', 'imports.id')
        .as('held'),
    )
    .orderBy('imported_at', 'desc')
    .orderBy('id', 'desc')
    .execute();
  return rows.map((row) => ({
    id: row.id,
    name: row.name,
    importedAt: toIso(row.imported_at),
    complete: row.complete === 1,
    decisions: row.held ?? 0,
    notes: JSON.parse(row.notes) as Notes,
  }));
}

export interface Removal {
  removed: number;
  /** Records that are kept, or that a cluster or another import also gave. */
  retained: number;
}

export async function removeImport(db: Db, id: number): Promise<Removal | null> {
  if (!(await db.selectFrom('imports').select('id').where('id', '=', id).executeTakeFirst())) return null;
  const removal: Removal = { removed: 0, retained: 0 };
  while (await write(db, (tx) => removeSome(tx, id, removal))) await nextTurn();
  return removal;
}

async function removeSome(tx: Db, id: number, removal: Removal): Promise<boolean> {
  const members = await tx
    .selectFrom('import_records')
    .select('record_id')
    .where('import_id', '=', id)
    .limit(500)
    .execute();
  const ids = members.map(({ record_id }) => record_id);
  if (ids.length === 0) {
    await tx.deleteFrom('imports').where('id', '=', id).execute();
    await bumpRevision(tx);
    return false;
  }
  await tx.deleteFrom('import_records').where('import_id', '=', id).where('record_id', 'in', ids).execute();
  const orphans = await tx
    .selectFrom('records')
    .select('id')
    .where('id', 'in', ids)
    .where('watched', '=', 0)
    .where('kept', '=', 0)
    .where((eb) =>
      eb.not(eb.exists(eb.selectFrom('import_records').select('import_id').whereRef('record_id', '=', 'records.id'))),
    )
    .execute();
  await deleteRecords(
    tx,
    orphans.map((record) => record.id),
  );
  removal.removed += orphans.length;
  removal.retained += ids.length - orphans.length;
  return true;
}
