import { existsSync, mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ArchiveError } from './ArchiveError';
import { engineOf } from './context';
import { describeLocation, isPostgres } from './location';
import { checkVersion, migrate } from './migrate';
import type { Db } from './tables';

async function connect(location: string, access: 'read' | 'write'): Promise<Db> {
  if (isPostgres(location)) return (await import('./postgres')).connectPostgres(location, access);
  // libsql would take some spellings for a remote database.
  const path = resolve(location);
  if (access === 'write') mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  else if (!existsSync(path)) throw new ArchiveError('there is no such file');
  return (await import('./sqlite')).connectSqlite(path, access);
}

async function open(location: string, access: 'read' | 'write', prepare: (db: Db) => Promise<void>): Promise<Db> {
  let db: Db | undefined;
  try {
    db = await connect(location, access);
    await prepare(db);
    return db;
  } catch (error) {
    await db?.destroy();
    if (error instanceof ArchiveError && error.cause) throw error;
    const message = `Cannot open the archive ${describeLocation(location)}: ${(error as Error).message}.`;
    throw new ArchiveError(message, { cause: error });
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

/** Waits for the transaction under way. */
export async function closeForWriting(db: Db): Promise<void> {
  await engineOf(db).beforeClosing?.(db);
  await db.destroy();
}
