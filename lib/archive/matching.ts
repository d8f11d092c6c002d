import { sql, type Expression, type SelectQueryBuilder, type SqlBool } from 'kysely';
import { FACETS, type Facet, type Filter } from '../decision/filter';
import { findOffers } from './offers';
import type { Db, DecisionTable, Tables } from './tables';

/** Counts that no rollup can give, and lookups of a common search term, stop at this many matches. */
export const MATCH_CAP = 10_000;

export const FACET_COLUMNS = {
  outcome: 'outcome',
  lastStep: 'last_step',
  certainty: 'certainty',
  pipeline: 'pipeline',
  event: 'event_type',
  zone: 'zone',
  flavor: 'flavor',
  host: 'winner',
  evidence: 'evidence',
  cluster: 'cluster',
} as const satisfies Record<Facet, keyof DecisionTable>;

export type Matches = SelectQueryBuilder<Tables, 'decisions', object>;

/** Fits both the decisions and their counts, which share column names. */
export function facetConditions(filter: Filter): Expression<SqlBool> {
  const conditions = FACETS.flatMap((facet) => {
    const values = filter[facet];
    return values?.length ? sql`${sql.ref(FACET_COLUMNS[facet])} in (${sql.join(values)})` : [];
  });
  return sql<SqlBool>`${conditions.length > 0 ? sql.join(conditions, sql` and `) : sql`1 = 1`}`;
}

export async function selectMatches(db: Db, filter: Filter): Promise<{ matches: Matches }> {
  const { q, subject, kind, kept, from, to } = filter;
  let matches: Matches = db.selectFrom('decisions').where(facetConditions(filter));
  if (subject !== undefined) matches = matches.where('subject_id', '=', subject);
  if (kind !== undefined) matches = matches.where('subject_kind', '=', kind);
  if (kept) matches = matches.where('kept', '=', 1);
  if (from !== undefined) matches = matches.where('at', '>=', from);
  if (to !== undefined) matches = matches.where('at', '<', to);
  if (filter.import !== undefined) {
    const members = db.selectFrom('import_records').innerJoin('records', 'id', 'record_id').select('decision_id');
    matches = matches.where('id', 'in', members.where('import_id', '=', filter.import));
  }
  if (filter.role !== undefined)
    matches = matches.where(sql<SqlBool>`instr(roles, ${JSON.stringify(filter.role)}) > 0`);
  if (filter.driver !== undefined) matches = matches.where('driver', '=', filter.driver);
  if (filter.candidate !== undefined) {
    const { offers } = await findOffers(db, filter.candidate);
    const ids = offers
      .filter(({ rejectedBy }) => filter.rejectedBy === undefined || rejectedBy.includes(filter.rejectedBy))
      .map(({ id }) => id);
    matches = matches.where('id', 'in', ids.length > 0 ? ids : ['']);
  }
  if (q) matches = matches.where(await searchCondition(db, q.toLowerCase()));
  // Wrapped, because a query builder refuses to be awaited.
  return { matches };
}

/** The trigram index finds a rare term at once. A common one is found sooner by reading from the newest decision on. */
async function searchCondition(db: Db, term: string): Promise<Expression<SqlBool>> {
  if ([...term].length >= 3) {
    const hits = sql`select rowid from decision_search where decision_search match ${`"${term.replaceAll('"', '""')}"`}`;
    const { rows } = await sql<{
      count: number;
    }>`select count(*) as count from (${hits} limit ${sql.lit(MATCH_CAP)})`.execute(db);
    if (rows[0].count < MATCH_CAP) return sql`seq in (${hits})`;
  }
  return sql`instr(search_text, ${term}) > 0`;
}

export function newestFirst<Row>(
  query: SelectQueryBuilder<Tables, 'decisions', Row>,
): SelectQueryBuilder<Tables, 'decisions', Row> {
  return query.orderBy('at', 'desc').orderBy('ordinal', 'desc').orderBy('id', 'desc');
}
