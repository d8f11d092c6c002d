import { sql, type CreateTableBuilder } from 'kysely';
import { ArchiveError } from './ArchiveError';
import type { Db } from './tables';
import { write } from './write';

type Table = CreateTableBuilder<string, string>;

function required(table: Table, type: 'text' | 'bigint' | 'integer', names: string[]): Table {
  return names.reduce((built, name) => built.addColumn(name, type, (column) => column.notNull()), table);
}

function optional(table: Table, names: string[]): Table {
  return names.reduce((built, name) => built.addColumn(name, 'text'), table);
}

async function createArchive(db: Db): Promise<void> {
  const table = (name: string): Table => db.schema.createTable(name);
  const index = (on: string, name: string, columns: string[]): Promise<void> =>
    db.schema.createIndex(`${on}_by_${name}`).on(on).columns(columns).execute();
  const groups = 'cluster scope outcome last_step certainty pipeline event_type zone evidence'.split(' ');
  const order = ['at', 'ordinal', 'id'];

  let records = required(table('records'), 'text', ['id', 'decision_id', 'digest', 'source']);
  records = required(records, 'integer', ['valid', 'is_draft', 'watched', 'kept']);
  records = required(optional(records, ['cluster', 'topic', 'request_id']), 'bigint', ['first_seen', 'retain_from']);
  records = records.addColumn('richness', 'integer').addColumn('at', 'bigint');
  await records.addColumn('payload', 'blob').addPrimaryKeyConstraint('records_key', ['id']).execute();
  await index('records', 'decision', ['decision_id']);
  await db.schema
    .createIndex('records_by_topic')
    .on('records')
    .columns(['topic', 'at'])
    .where('topic', 'is not', null)
    .execute();

  const pipelines = required(optional(table('pipelines'), ['since']), 'text', ['id', 'name', 'cluster', 'content']);
  await required(pipelines, 'integer', ['import_id'])
    .addPrimaryKeyConstraint('pipelines_key', ['name', 'id', 'cluster', 'import_id'])
    .execute();
  await required(table('stale_decisions'), 'text', ['id'])
    .addPrimaryKeyConstraint('stale_decisions_key', ['id'])
    .execute();

  await required(table('aliases'), 'text', ['alias', 'record_id'])
    .addPrimaryKeyConstraint('aliases_key', ['alias'])
    .execute();
  await index('aliases', 'record', ['record_id']);

  let decisions: Table = table('decisions').addColumn('seq', 'integer', (column) => column.primaryKey());
  decisions = required(decisions, 'bigint', ['at', 'retain_from']);
  decisions = required(decisions, 'integer', ['ordinal', 'tied', 'demo', 'kept', 'cells']);
  decisions = required(decisions, 'text', ['id', 'subject_kind', 'subject_id', ...groups, 'flavor', 'winner']);
  decisions = optional(decisions, ['requested_at', 'request_id', 'global_request_id']);
  decisions = required(decisions, 'text', ['search_text', 'driver', 'verdict', 'warnings', 'roles']);
  await decisions.addUniqueConstraint('decisions_id', ['id']).execute();
  // With the filter columns in it, a rare combination is found without reading rows.
  await index('decisions', 'time', [...order, ...groups, 'flavor', 'winner']);
  await index('decisions', 'subject', ['subject_id', ...order]);
  await index('decisions', 'winner', ['winner', ...order, 'driver', ...groups, 'flavor']);
  await index('decisions', 'request', ['request_id']);
  await index('decisions', 'global_request', ['global_request_id']);
  await index('decisions', 'age', ['kept', 'retain_from', 'at']);

  await sql`create virtual table decision_search using fts5(
    search_text, content = 'decisions', content_rowid = 'seq', columnsize = 0, tokenize = 'trigram case_sensitive 1')`.execute(
    db,
  );
  await sql`create trigger decisions_added after insert on decisions begin
    insert into decision_search (rowid, search_text) values (new.seq, new.search_text); end`.execute(db);
  await sql`create trigger decisions_removed after delete on decisions begin
    insert into decision_search (decision_search, rowid, search_text) values ('delete', old.seq, old.search_text); end`.execute(
    db,
  );

  await required(required(table('counts'), 'text', ['tier', 'value', ...groups]), 'bigint', ['period', 'total'])
    .addPrimaryKeyConstraint('counts_key', ['tier', 'period', 'value', ...groups])
    .modifyEnd(sql`without rowid`)
    .execute();

  await required(required(table('role_counts'), 'text', ['pipeline', 'role', 'cluster', 'scope']), 'bigint', [
    'day',
    'total',
  ])
    .addPrimaryKeyConstraint('role_counts_key', ['pipeline', 'day', 'role', 'cluster', 'scope'])
    .modifyEnd(sql`without rowid`)
    .execute();

  const imports: Table = table('imports').addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement());
  await required(required(imports, 'text', ['name', 'digest', 'notes']), 'bigint', [
    'imported_at',
    'complete',
  ]).execute();
  await required(required(table('import_records'), 'integer', ['import_id']), 'text', ['record_id'])
    .addPrimaryKeyConstraint('import_records_key', ['import_id', 'record_id'])
    .modifyEnd(sql`without rowid`)
    .execute();
  await index('import_records', 'record', ['record_id']);
  await required(required(table('displaced'), 'integer', ['import_id']), 'text', ['record_id', 'digest', 'replaced_by'])
    .addColumn('payload', 'blob')
    .addPrimaryKeyConstraint('displaced_key', ['record_id', 'import_id'])
    .execute();

  await required(required(table('watch_spans'), 'text', ['cluster']), 'bigint', ['started_at', 'ended_at'])
    .addPrimaryKeyConstraint('watch_spans_key', ['cluster', 'started_at'])
    .execute();
}

/** Append only. A released migration never changes, so each spells out its own column names. */
const MIGRATIONS = [createArchive];

/** Refuses a database that is not ours, or is from a later release. */
export async function checkVersion(db: Db): Promise<{ current: boolean }> {
  const { rows } = await sql<{ name: string }>`select name from sqlite_master where type = 'table'`.execute(db);
  if (rows.length === 0) return { current: false };
  if (!rows.some(({ name }) => name === 'whyhere'))
    throw new ArchiveError('it is a SQLite database, but not a whyhere archive');
  const version = await readVersion(db);
  if (version > MIGRATIONS.length) {
    throw new ArchiveError(
      `a newer whyhere wrote it (archive version ${version}; this release reads up to ${MIGRATIONS.length}). Upgrade whyhere`,
    );
  }
  return { current: version === MIGRATIONS.length };
}

async function readVersion(db: Db): Promise<number> {
  const row = await db.selectFrom('whyhere').select('value').where('name', '=', 'version').executeTakeFirst();
  return row?.value ?? 0;
}

export async function migrate(db: Db): Promise<void> {
  if ((await checkVersion(db)).current) return;
  // Both must be set before the first table, and outside a transaction.
  await sql`pragma auto_vacuum = incremental`.execute(db);
  await sql`pragma journal_mode = wal`.execute(db);
  await sql`create table if not exists whyhere (name text primary key, value bigint not null)`.execute(db);
  await sql`insert into whyhere values ('version', 0), ('revision', 0) on conflict do nothing`.execute(db);

  await write(db, async (tx) => {
    // Read again under the lock: another process may have started at the same moment.
    for (const migration of MIGRATIONS.slice(await readVersion(tx))) await migration(tx);
    await tx.updateTable('whyhere').set({ value: MIGRATIONS.length }).where('name', '=', 'version').execute();
  });
}
