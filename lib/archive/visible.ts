import { sql, type Expression, type SqlBool } from 'kysely';
import { contextOf } from './context';
import type { Db } from './tables';

/** Fits the decisions and both rollups, which all have a `cluster` and a `scope`. */
export function isVisible(db: Db): Expression<SqlBool> {
  const { visibility } = contextOf(db);
  if (!visibility) return sql`1 = 1`;
  const granted = visibility.map(({ cluster, clusterWide, namespaces }) => {
    if (namespaces === 'all') return sql`cluster = ${cluster}${clusterWide ? sql`` : sql` and scope <> ''`}`;
    const scopes = clusterWide ? ['', ...namespaces] : namespaces;
    return scopes.length > 0 ? sql`cluster = ${cluster} and scope in (${sql.join(scopes)})` : sql`1 = 0`;
  });
  return sql`(${sql.join([sql`1 = 0`, ...granted], sql` or `)})`;
}
