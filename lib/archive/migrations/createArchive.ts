import { sql } from 'kysely';
import type { Db } from '../tables';
import { columnsFor, type Table } from './columns';

/** What a record costs on PostgreSQL beside its payload: its rows, their index entries and their share of the counts. */
const BYTES_PER_RECORD = 2500;

async function addSqliteSearch(db: Db): Promise<void> {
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
}

async function addPostgresSearchAndSize(db: Db): Promise<void> {
  const sizeOf = (rows: string): string =>
    `(select coalesce(sum(octet_length(payload) + ${BYTES_PER_RECORD}), 0) from ${rows})`;
  const changes = {
    insert: ['new table as added', sizeOf('added')],
    delete: ['old table as removed', `-${sizeOf('removed')}`],
    update: ['new table as added old table as removed', `${sizeOf('added')} - ${sizeOf('removed')}`],
  };
  const statements = [
    'create extension if not exists pg_trgm',
    // Every search reads the whole pending list, so it is kept short.
    'create index decision_search on decisions using gin (search_text gin_trgm_ops) with (gin_pending_list_limit = 512)',
    // Payloads are compressed already.
    'alter table records alter column payload set storage external',
    "insert into whyhere values ('bytes', 0)",
    ...Object.entries(changes).flatMap(([event, [tables, change]]) => [
      `create function count_bytes_on_${event}() returns trigger language plpgsql as $$ begin
        update whyhere set value = value + ${change} where name = 'bytes'; return null; end $$`,
      `create trigger count_bytes_on_${event} after ${event} on records referencing ${tables}
        for each statement execute function count_bytes_on_${event}()`,
    ]),
  ];
  for (const statement of statements) await sql.raw(statement).execute(db);
}

export async function createArchive(db: Db): Promise<void> {
  const { onPostgres, required, optional } = columnsFor(db);
  const clustered = onPostgres ? sql`` : sql`without rowid`;
  const numbered = (name: string, key: string, { neverReused = false } = {}): Table =>
    table(name).addColumn(key, onPostgres ? 'bigserial' : 'integer', (column) =>
      neverReused && !onPostgres ? column.primaryKey().autoIncrement() : column.primaryKey(),
    );
  const table = (name: string): Table => db.schema.createTable(name);
  const index = (on: string, name: string, columns: string[]): Promise<void> =>
    db.schema.createIndex(`${on}_by_${name}`).on(on).columns(columns).execute();
  const groups = 'cluster scope outcome last_step certainty pipeline event_type zone evidence'.split(' ');
  const order = ['at', 'ordinal', 'id'];

  let records = required(table('records'), 'text', ['id', 'decision_id', 'digest', 'source']);
  records = required(records, 'integer', ['valid', 'is_draft', 'watched', 'kept']);
  records = required(optional(records, ['cluster', 'topic', 'request_id']), 'bigint', ['first_seen', 'retain_from']);
  records = optional(optional(records, ['richness'], 'integer'), ['at'], 'bigint');
  await optional(records, ['payload'], 'blob').addPrimaryKeyConstraint('records_key', ['id']).execute();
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

  let decisions = required(numbered('decisions', 'seq'), 'bigint', ['at', 'retain_from']);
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

  await (onPostgres ? addPostgresSearchAndSize(db) : addSqliteSearch(db));

  await required(required(table('counts'), 'text', ['tier', 'value', ...groups]), 'bigint', ['period', 'total'])
    .addPrimaryKeyConstraint('counts_key', ['tier', 'period', 'value', ...groups])
    .modifyEnd(clustered)
    .execute();

  await required(required(table('role_counts'), 'text', ['pipeline', 'role', 'cluster', 'scope']), 'bigint', [
    'day',
    'total',
  ])
    .addPrimaryKeyConstraint('role_counts_key', ['pipeline', 'day', 'role', 'cluster', 'scope'])
    .modifyEnd(clustered)
    .execute();

  const imports = numbered('imports', 'id', { neverReused: true });
  await required(required(imports, 'text', ['name', 'digest', 'notes']), 'bigint', [
    'imported_at',
    'complete',
  ]).execute();
  await required(required(table('import_records'), 'integer', ['import_id']), 'text', ['record_id'])
    .addPrimaryKeyConstraint('import_records_key', ['import_id', 'record_id'])
    .modifyEnd(clustered)
    .execute();
  await index('import_records', 'record', ['record_id']);
  const displaced = required(table('displaced'), 'integer', ['import_id']);
  await optional(required(displaced, 'text', ['record_id', 'digest', 'replaced_by']), ['payload'], 'blob')
    .addPrimaryKeyConstraint('displaced_key', ['record_id', 'import_id'])
    .execute();

  await required(required(table('watch_spans'), 'text', ['cluster']), 'bigint', ['started_at', 'ended_at'])
    .addPrimaryKeyConstraint('watch_spans_key', ['cluster', 'started_at'])
    .execute();
}
