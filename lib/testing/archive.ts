import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sql } from 'kysely';
import { onTestFinished } from 'vitest';
import { streamDecisions } from '../archive/list';
import { openForWriting } from '../archive/open';
import type { Db } from '../archive/tables';
import type { Decision } from '../decision/model';

export function temporaryPath(): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyhere-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'archive.db');
}

export async function temporaryArchive(path = temporaryPath()): Promise<Db> {
  const db = await openForWriting(path);
  await sql`pragma synchronous = off`.execute(db);
  onTestFinished(() => db.destroy());
  return db;
}

export async function allDecisions(db: Db): Promise<Decision[]> {
  const decisions: Decision[] = [];
  for await (const decision of streamDecisions(db, {})) decisions.push(decision);
  return decisions;
}
