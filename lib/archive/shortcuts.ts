import { sql, type Expression, type RawBuilder, type SqlBool } from 'kysely';
import type { Filter } from '../decision/filter';
import { chosenColumns, facetConditions } from './conditions';
import { contextOf, engineOf } from './context';
import { ALL_TIME, coarse, TIERS } from './rollup';
import { GROUP_COLUMNS, type Db } from './tables';

// Common matches are found soonest by reading from the newest decision on, and rare ones by an index. Neither database
// can tell which a filter is, so it is estimated here. Both ways give the same rows.

const SAMPLE = 1200;
/** The end of an id tells it from others, and each further character is one more list to intersect. */
const SEARCHED_CHARACTERS = 8;
/** What looking up and sorting one match costs, in rows or in index entries read in order. Matches are scattered. */
const LOOKUP_COST = { rows: 10, entries: 50 };
/** Spelled as in the index `decisions_by_group`. */
const GROUP_KEY = sql.raw(`(${GROUP_COLUMNS.join(' || ')})`);
/** `decisions_by_kind` is on an expression, so that no query about one subject is lured to it. */
const KIND_KEY = sql.raw(`(subject_kind || '')`);
const COMMON_FROM = 5000;
const ARCHIVED = sql`(select sum(total) from counts where tier = ${sql.lit(coarse(TIERS.groups).name)} and period = ${sql.lit(ALL_TIME)})`;

async function isRare(db: Db, matches: RawBuilder<unknown>, wanted: number, cost: number): Promise<boolean> {
  const query = sql<{
    found: number | null;
    archived: number | null;
  }>`select (${matches}) as found, ${ARCHIVED} as archived`;
  const [{ found, archived }] = (await query.execute(db)).rows;
  return (found ?? 0) * cost < (archived ?? 0) * Math.min(wanted / (found ?? 0), 1);
}

export async function searchShortcut(db: Db, whole: string, wanted: number): Promise<Expression<SqlBool> | null> {
  if ([...whole].length < 3) return null;
  const term = [...whole].slice(-SEARCHED_CHARACTERS).join('');
  const { contains, isAmong, searchHits } = engineOf(db);
  const shareUpTo = (last: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`select avg(case when ${contains('search_text', term)} then 1.0 else 0.0 end) as share
      from (select search_text from decisions where seq <= ${last} order by seq desc limit ${sql.lit(SAMPLE)}) as sample`;
  const [first, last] = [sql`(select min(seq) from decisions)`, sql`(select max(seq) from decisions)`];
  // Two samples, because a workload that has just been retried looks common among the newest.
  const estimate = sql`select case when min(share) > 0 then avg(share) else 0 end * ${ARCHIVED}
    from (${shareUpTo(last)} union all ${shareUpTo(sql`(${first} + ${last}) / 2`)}) as samples`;
  return (await isRare(db, estimate, wanted, LOOKUP_COST.rows)) ? isAmong(sql`seq`, searchHits(term)) : null;
}

/** The all-time counts say which combinations of the group columns match, and how often. */
export async function groupShortcut(db: Db, filter: Filter, wanted: number): Promise<Expression<SqlBool> | null> {
  if (chosenColumns(filter).length === 0 && !contextOf(db).visibility) return null;
  const { isAmong } = engineOf(db);
  const flavors = filter.flavor?.length ? sql.join(filter.flavor) : null;
  const groups = sql`from counts where tier = ${(flavors ? TIERS.flavor : TIERS.groups).name} and period = ${ALL_TIME}
    and ${flavors ? sql`value in (${flavors})` : sql`1 = 1`} and ${facetConditions(db, { ...filter, flavor: [] })}`;
  if (!(await isRare(db, sql`select sum(total) ${groups}`, wanted, LOOKUP_COST.entries))) return null;
  const members = sql`select seq from decisions where ${isAmong(GROUP_KEY, sql`select ${GROUP_KEY} ${groups}`)}
    and ${flavors ? sql`flavor in (${flavors})` : sql`1 = 1`}`;
  return isAmong(sql`seq`, members);
}

export async function kindShortcut(db: Db, kind: string, wanted: number): Promise<Expression<SqlBool> | null> {
  const members = sql`select seq from decisions where ${KIND_KEY} = ${kind}`;
  const estimate = sql`select case when count(*) < ${sql.lit(COMMON_FROM)} then count(*) else ${ARCHIVED} end
    from (${members} limit ${sql.lit(COMMON_FROM)}) as first_members`;
  return (await isRare(db, estimate, wanted, LOOKUP_COST.rows)) ? engineOf(db).isAmong(sql`seq`, members) : null;
}
