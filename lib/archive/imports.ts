import { setImmediate as nextTurn } from 'node:timers/promises';
import { PLANNER } from '../decision/round';
import { toIso } from '../decision/time';
import { takeDisplaced } from './displaced';
import { deleteRecords } from './refresh';
import { storeRecords } from './store';
import { markForRetie, retie } from './storePipelines';
import type { Db } from './tables';
import { bumpRevision, write } from './write';

export interface ImportRow<Notes> {
  id: number;
  name: string;
  importedAt: string;
  complete: boolean;
  /** How many of its records the archive still holds. */
  decisions: number;
  pipelines: number;
  notes: Notes;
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
    .select((eb) =>
      eb
        .selectFrom('pipelines')
        .where('pipelines.name', '<>', PLANNER)
        .select(eb.fn.countAll<number>().as('count'))
        .whereRef('import_id', '=', 'imports.id')
        .as('pipelines'),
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
    pipelines: row.pipelines ?? 0,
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
  await retie(db);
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
    const pipelines = await tx.deleteFrom('pipelines').where('import_id', '=', id).returning('name').execute();
    for (const name of new Set(pipelines.map((each) => each.name))) await markForRetie(tx, name, null);
    await tx.deleteFrom('snapshots').where('import_id', '=', id).execute();
    await tx.deleteFrom('imports').where('id', '=', id).execute();
    await bumpRevision(tx);
    return false;
  }
  await tx.deleteFrom('import_records').where('import_id', '=', id).where('record_id', 'in', ids).execute();
  const earlier = await takeDisplaced(tx, id, ids);
  if (earlier.length > 0) await storeRecords(tx, earlier, { restoring: true }, 0);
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
