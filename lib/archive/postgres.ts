import { Kysely, PostgresDialect, sql, type PostgresPoolClient } from 'kysely';
import pg from 'pg';
import { ArchiveAway } from './ArchiveError';
import { carrying } from './context';
import { bindable, type Engine } from './engine';
import type { Db } from './tables';

const CONNECT_TIMEOUT_MS = 5000;
const POOL_SIZES = { read: 8, write: 4 };
/** Any number that no other program on the database locks. */
const MIGRATION_LOCK = 0x77687968;
/** SQLSTATE classes: the connection failed, or the server is stopping or starting. */
const AWAY = /^(08|57P|25P03)/;

/** Compiling costs more than these queries take. A replica that hangs must not keep the write lock. */
const SETTINGS = `set jit = off; set random_page_cost = 1.1; set idle_in_transaction_session_timeout = '30s'`;

const POSTGRES: Engine = {
  name: 'PostgreSQL',
  limitsKeys: true,
  contains: (column, text) => sql`strpos(${sql.ref(column)}, ${text}) > 0`,
  searchHits: (term) => sql`select seq from decisions where search_text like ${`%${term.replace(/[\\%_]/g, '\\$&')}%`}`,
  isAmong: (column, subquery) => sql`${column} = any (array(${subquery}))`,
  async listTables(db) {
    const query = sql<{ name: string }>`select tablename as name from pg_tables where schemaname = current_schema()`;
    return (await query.execute(db)).rows.map(({ name }) => name);
  },
  migrating: (db, work) =>
    db.transaction().execute(async (tx) => {
      await sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`.execute(tx);
      await work(tx);
    }),
  // A table's files do not shrink when rows go, so their size could never be brought under a limit.
  usedBytes: async (db) =>
    (await db.selectFrom('whyhere').select('value').where('name', '=', 'bytes').executeTakeFirstOrThrow()).value,
};

export function clientSettings(url: string): pg.ClientConfig {
  const types = new pg.TypeOverrides();
  // No number in the archive comes near 2^53.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  return {
    connectionString: url,
    fallback_application_name: 'whyhere',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
    types,
  };
}

function classify(error: NodeJS.ErrnoException): never {
  if (error instanceof pg.DatabaseError && !AWAY.test(error.code ?? '')) throw error;
  throw new ArchiveAway(`PostgreSQL does not answer (${error.message || error.code})`, { cause: error });
}

export function connectPostgres(url: string, access: 'read' | 'write'): Db {
  const pool = new pg.Pool({ ...clientSettings(url), max: POOL_SIZES[access], idleTimeoutMillis: 60_000 });
  // A connection that breaks fails its next query, and the pool then replaces it.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}));
  const prepared = new WeakSet<pg.PoolClient>();

  const connect = async (): Promise<PostgresPoolClient> => {
    const client = await pool.connect().catch(classify);
    const query = async (text: string, parameters: readonly unknown[]): Promise<unknown> => {
      if (!prepared.has(client)) {
        await client.query(`${SETTINGS}; set default_transaction_read_only = ${access === 'read'}`).catch(classify);
        prepared.add(client);
      }
      const answer = client.query(text, bindable(parameters)).catch(classify);
      // A failing rollback would hide why the transaction failed.
      return text === 'rollback' ? answer.catch(() => ({ rows: [] })) : answer;
    };
    return { query, release: () => client.release() } as PostgresPoolClient;
  };
  return new Kysely({
    dialect: new PostgresDialect({ pool: { connect, end: () => pool.end() } }),
    plugins: [carrying({ engine: POSTGRES, connection: {} })],
  });
}
