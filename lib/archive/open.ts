import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { sql } from 'kysely';
import { ArchiveError } from './ArchiveError';
import { checkVersion, migrate } from './migrations';
import { connectSqlite } from './sqlite';
import type { Db } from './tables';

async function open(location: string, access: 'read' | 'write', prepare: (db: Db) => Promise<void>): Promise<Db> {
  // libsql would take some spellings for a remote database.
  const path = resolve(location);
  let db: Db | undefined;
  try {
    if (access === 'write') mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    else if (!existsSync(path)) throw new ArchiveError('there is no such file');
    db = connectSqlite(path, access);
    await prepare(db);
    return db;
  } catch (error) {
    await db?.destroy();
    throw new ArchiveError(`Cannot open the archive ${path}: ${(error as Error).message}.`, { cause: error });
  }
}

/** Creates the archive, or migrates it, as needed. */
export function openForWriting(location: string): Promise<Db> {
  return open(location, 'write', migrate);
}

export function openForReading(location: string): Promise<Db> {
  return open(location, 'read', async (db) => {
    if (!(await checkVersion(db)).current) await (await openForWriting(location)).destroy();
  });
}

/** Waits for the transaction under way, then folds the log into the file, so that a copy of the file alone is whole. */
export async function closeForWriting(db: Db): Promise<void> {
  await sql`pragma wal_checkpoint(passive)`.execute(db);
  await db.destroy();
}
