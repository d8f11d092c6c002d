import type { Decision } from '../decision/model';
import { fromPayload } from './payload';
import type { Db } from './tables';

/** Keeps the record that an import is about to overwrite. */
export async function setAside(tx: Db, importId: number, id: string, replacedBy: string): Promise<void> {
  const held = await tx
    .selectFrom('records')
    .select(['digest', 'payload'])
    .where('id', '=', id)
    .executeTakeFirstOrThrow();
  await tx
    .insertInto('displaced')
    .values({
      import_id: importId,
      record_id: id,
      replaced_by: replacedBy,
      digest: held.digest,
      payload: Buffer.from(held.payload),
    })
    .onConflict((conflict) => conflict.columns(['record_id', 'import_id']).doUpdateSet({ replaced_by: replacedBy }))
    .execute();
}

/** The records to put back now that the import is being removed. */
export async function takeDisplaced(tx: Db, importId: number, ids: string[]): Promise<Decision[]> {
  const rows = await tx
    .deleteFrom('displaced')
    .where('import_id', '=', importId)
    .where('record_id', 'in', ids)
    .returningAll()
    .execute();
  const restorable: Decision[] = [];
  for (const { record_id, digest, replaced_by, payload } of rows) {
    // A later import that overwrote this one's copy must put back the copy before it.
    await tx
      .updateTable('displaced')
      .set({ digest, payload: Buffer.from(payload) })
      .where('record_id', '=', record_id)
      .where('digest', '=', replaced_by)
      .execute();
    const stillHeld = await tx
      .selectFrom('records')
      .select('id')
      .where('id', '=', record_id)
      .where('digest', '=', replaced_by)
      .executeTakeFirst();
    if (stillHeld) restorable.push(fromPayload(payload));
  }
  return restorable;
}
