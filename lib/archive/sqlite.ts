import { Kysely, SqliteDialect, type SqliteStatement } from 'kysely';
import Database from 'libsql';
import type { Db } from './tables';

const CACHED_STATEMENTS = 200;
/** Another process may be in the middle of an import's batch. */
const BUSY_TIMEOUT_MS = 30_000;

/** A commit survives the process being killed. Only a power cut can cost the last ones, and it cannot corrupt the file. */
const WRITER_SETTINGS = `pragma synchronous = normal; pragma cache_size = -32768;
  pragma wal_autocheckpoint = 8000; pragma journal_size_limit = ${2 ** 26}`;

/** libsql cuts text off at a NUL when it reads it back. */
function bindable(parameters: readonly unknown[]): unknown[] {
  return parameters.map((value) => (typeof value === 'string' ? value.replaceAll('\0', '\ufffd') : value));
}

export function connectSqlite(path: string, access: 'read' | 'write'): Db {
  const database = new Database(path);
  database.exec(`pragma busy_timeout = ${BUSY_TIMEOUT_MS}`);
  // libsql ignores its `readonly` option.
  database.exec(access === 'read' ? 'pragma query_only = 1' : WRITER_SETTINGS);

  // Statements are freed only when the event loop turns, so they are reused instead.
  const statements = new Map<string, SqliteStatement>();
  const prepare = (sql: string): SqliteStatement => {
    const statement = statements.get(sql) ?? compile(sql);
    statements.delete(sql);
    if (statements.size >= CACHED_STATEMENTS) statements.delete(statements.keys().next().value!);
    statements.set(sql, statement);
    return statement;
  };
  const compile = (sql: string): SqliteStatement => {
    const statement = database.prepare(sql);
    // Parameters always go as one array: a Buffer as the sole argument aborts the process.
    return {
      // A pragma may give rows without columns, and stays open unless they are all read.
      reader: statement.reader || sql.startsWith('pragma'),
      all: (parameters) => statement.all(bindable(parameters)),
      // A full disk ends the transaction by itself, and a failing rollback would hide that cause.
      run: (parameters) =>
        sql === 'rollback' && !database.inTransaction
          ? { changes: 0, lastInsertRowid: 0 }
          : statement.run(bindable(parameters)),
      iterate: (parameters) => statement.all(bindable(parameters)).values(),
    };
  };
  return new Kysely({ dialect: new SqliteDialect({ database: { prepare, close: () => database.close() } }) });
}
