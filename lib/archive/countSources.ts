import { sql, type RawBuilder } from 'kysely';
import type { Filter } from '../decision/filter';
import { DAY } from '../decision/time';
import { chosenColumns, facetConditions } from './conditions';
import { MATCH_CAP, newestFirst, selectMatches, type Matches } from './matching';
import { ALL_TIME, coarse, COARSE_COLUMNS, type Tier } from './rollup';
import { GROUP_COLUMNS, type Db } from './tables';

/** Whether the rollup is kept by everything that the filter asks about. */
export function isRolledUp({
  q,
  subject,
  kind,
  kept,
  host,
  flavor,
  import: importId,
  role,
  driver,
  candidate,
}: Filter): boolean {
  const unrolled = [subject, kind, importId, role, driver, candidate];
  return !(q || kept || host?.length || flavor?.length) && unrolled.every((value) => value === undefined);
}

/** For a count by the tier's value or by outcome. */
export function coarsestFor(filter: Filter, tier: Tier): Tier {
  return chosenColumns(filter).every((column) => COARSE_COLUMNS.includes(column)) ? coarse(tier) : tier;
}

/**
 * A subquery to count the filter's matches from, with the group columns, the tier's `value`, `at` and a weight `total`.
 * Whole periods come from the rollup and the range's ragged ends from rows. Without a rollup it is the latest matches.
 */
export async function countSource(db: Db, filter: Filter, tier: Tier): Promise<{ source: RawBuilder<unknown> }> {
  const groups = sql.join(GROUP_COLUMNS.map((column) => sql.ref(column)));
  const value = tier.column === null ? sql.lit('') : sql.ref(tier.column);
  const rows = (matches: Matches): Matches =>
    matches.select([...GROUP_COLUMNS, value.as('value'), 'at', sql.lit(1).as('total')]);
  const rolledUp = (periods: RawBuilder<unknown>): RawBuilder<unknown> =>
    sql`select ${groups}, value, period * ${sql.lit(tier.period)} as at, total from counts
      where tier = ${tier.name} and ${periods} and ${facetConditions(db, filter)}`;

  const { from, to, ...untimed } = filter;
  const { matches } = await (isRolledUp(filter) ? selectMatches(db, untimed) : selectMatches(db, filter, MATCH_CAP));
  if (!isRolledUp(filter)) return { source: sql`${newestFirst(rows(matches)).limit(MATCH_CAP)}` };
  if (from === undefined && to === undefined && tier.period === DAY) {
    return { source: sql`(${rolledUp(sql`period = ${ALL_TIME}`)})` };
  }

  const between = (start: number, end: number): RawBuilder<unknown> =>
    sql`select * from ${rows(matches).where('at', '>=', start).where('at', '<', end)} as edge`;
  const first = from === undefined ? ALL_TIME + 1 : Math.ceil(from / tier.period);
  const end = to === undefined ? -ALL_TIME : Math.floor(to / tier.period);
  if (first > end) return { source: sql`(${between(from!, to!)})` };
  const parts = [rolledUp(sql`period >= ${first} and period < ${end}`)];
  if (from !== undefined) parts.push(between(from, first * tier.period));
  if (to !== undefined) parts.push(between(end * tier.period, to));
  return { source: sql`(${sql.join(parts, sql` union all `)})` };
}
