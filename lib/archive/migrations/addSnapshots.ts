import type { Db } from '../tables';
import { columnsFor } from './columns';

export async function addSnapshots(db: Db): Promise<void> {
  const { required } = columnsFor(db);
  const keyed = required(db.schema.createTable('snapshots'), 'text', ['kind', 'name', 'cluster']);
  await required(required(keyed, 'bigint', ['import_id', 'stored_at']), 'blob', ['payload'])
    .addPrimaryKeyConstraint('snapshots_key', ['kind', 'name', 'cluster', 'import_id'])
    .execute();
}
