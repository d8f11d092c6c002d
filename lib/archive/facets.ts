import { sql } from 'kysely';
import { FACETS, type Facet, type Filter } from '../decision/filter';
import { compareUtf8 } from '../decision/hosts';
import { FACET_COLUMNS } from './conditions';
import { coarsestFor, countSource, isRolledUp } from './countSources';
import { MATCH_CAP } from './matching';
import { TIERS } from './rollup';
import { GROUP_COLUMNS, type Db, type GroupColumns } from './tables';

export interface ValueCount {
  value: string;
  count: number;
}

export interface FacetCounts {
  total: number;
  /** The counts cover only the latest `MATCH_CAP` matches. */
  capped: boolean;
  facets: Record<Facet, { values: ValueCount[]; distinct: number }>;
}

type GroupCount = GroupColumns & { count: number };

const MOST_VALUES = 100;

async function countGroups(db: Db, filter: Filter): Promise<GroupCount[]> {
  const { source } = await countSource(db, filter, TIERS.groups);
  const groups = sql.join(GROUP_COLUMNS.map((column) => sql.ref(column)));
  return (
    await sql<GroupCount>`select ${groups}, sum(total) as count from ${source} as matches group by ${groups}`.execute(
      db,
    )
  ).rows;
}

export async function countValues(db: Db, filter: Filter, facet: Facet, known?: GroupCount[]): Promise<ValueCount[]> {
  const column = FACET_COLUMNS[facet];
  if (column === 'winner' || column === 'flavor') {
    const { source } = await countSource(db, filter, coarsestFor(filter, TIERS[column]));
    const query = sql<ValueCount>`select value, sum(total) as count from ${source} as matches where value <> '' group by value`;
    return (await query.execute(db)).rows;
  }
  const counts = new Map<string, number>();
  for (const group of known ?? (await countGroups(db, filter))) {
    if (group[column] !== '') counts.set(group[column], (counts.get(group[column]) ?? 0) + group.count);
  }
  return [...counts].map(([value, count]) => ({ value, count }));
}

export function mostFirst(a: ValueCount, b: ValueCount): number {
  return b.count - a.count || compareUtf8(a.value, b.value);
}

/** A facet's counts ignore its own selection, so that they say what choosing another of its values would give. */
export async function countFacets(db: Db, filter: Filter): Promise<FacetCounts> {
  const groups = await countGroups(db, filter);
  const total = groups.reduce((sum, { count }) => sum + count, 0);
  let capped = !isRolledUp(filter) && total >= MATCH_CAP;
  const facets = {} as FacetCounts['facets'];
  for (const facet of FACETS) {
    const chosen = filter[facet] ?? [];
    const widened = { ...filter, [facet]: undefined };
    const counts = await countValues(db, widened, facet, chosen.length > 0 ? undefined : groups);
    capped ||= !isRolledUp(widened) && counts.reduce((sum, { count }) => sum + count, 0) >= MATCH_CAP;
    const values = counts.sort(mostFirst).filter(({ value }, rank) => rank < MOST_VALUES || chosen.includes(value));
    facets[facet] = { values, distinct: counts.length };
  }
  return { total, capped, facets };
}
