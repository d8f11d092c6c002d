import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** An archive's location is a PostgreSQL URL or the path of a SQLite file. */
export function isPostgres(location: string): boolean {
  return /^postgres(ql)?:\/\//i.test(location);
}

export function mayExist(location: string): boolean {
  return isPostgres(location) || existsSync(location);
}

/** Safe to print: a URL's password can be before its host or in its query. */
export function describeLocation(location: string): string {
  if (!isPostgres(location)) return resolve(location);
  const url = URL.parse(location);
  return url && !/@/.test(url.pathname + url.hash) ? `postgres://${url.host}${url.pathname}` : 'on PostgreSQL';
}
