import { sql } from 'kysely';
import { ALL_TIME, TIERS } from './rollup';
import type { Db } from './tables';

export interface ArchiveStatistics {
  revision: number;
  decisions: number;
  bytes: number;
  oldest: number | null;
  newest: number | null;
}

export async function usedBytes(db: Db): Promise<number> {
  const { rows } = await sql<{ bytes: number }>`select (page_count - freelist_count) * page_size as bytes
    from pragma_page_count, pragma_freelist_count, pragma_page_size`.execute(db);
  return rows[0].bytes;
}

export function countByOutcome(db: Db): Promise<{ outcome: string; count: number }[]> {
  return db
    .selectFrom('counts')
    .select((eb) => ['outcome', eb.fn.sum<number>('total').as('count')])
    .where('tier', '=', TIERS.groups.name)
    .where('period', '=', ALL_TIME)
    .groupBy('outcome')
    .execute();
}

export async function countAll(db: Db): Promise<number> {
  return (await countByOutcome(db)).reduce((sum, { count }) => sum + count, 0);
}

export async function timeExtent(db: Db): Promise<Pick<ArchiveStatistics, 'oldest' | 'newest'>> {
  const edge = async (direction: 'asc' | 'desc'): Promise<number | null> =>
    (await db.selectFrom('decisions').select('at').orderBy('at', direction).limit(1).executeTakeFirst())?.at ?? null;
  return { oldest: await edge('asc'), newest: await edge('desc') };
}

export async function readStatistics(db: Db): Promise<ArchiveStatistics> {
  const { value } = await db
    .selectFrom('whyhere')
    .select('value')
    .where('name', '=', 'revision')
    .executeTakeFirstOrThrow();
  return { revision: value, decisions: await countAll(db), bytes: await usedBytes(db), ...(await timeExtent(db)) };
}
