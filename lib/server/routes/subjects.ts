import { clusterQuerySchema } from '../../api/filterQuery';
import { decisionPath, withQuery } from '../../api/paths';
import type { History } from '../../api/responses';
import { listDecisions } from '../../archive/list';
import { findLatest, resolveId } from '../../archive/lookUp';
import { traceHostChain } from '../../explain/traceHostChain';
import { HttpProblem } from '../http/problem';
import { readQuery, type Call } from './route';

const LONGEST_HISTORY = 1000;

export async function getHistory({ db, params, request }: Call<{ kind: string; id: string[] }>): Promise<History> {
  const { cluster } = readQuery(clusterQuerySchema, request);
  const subject = { kind: params.kind, id: params.id.join('/') };
  const filter = { kind: subject.kind, subject: subject.id, cluster: cluster === undefined ? [] : [cluster] };
  const { items, nextCursor } = await listDecisions(db, filter, { limit: LONGEST_HISTORY });
  if (items.length === 0) throw new HttpProblem(404, 'The archive has no decision about this workload.');
  const attempts = items.reverse();
  // A placement that was only computed moved nothing.
  const chain = traceHostChain(attempts.filter(({ outcome }) => outcome === 'placed'));
  return { subject, attempts, truncated: nextCursor !== null, chain };
}

export async function go({ db, params, request }: Call<{ text?: string[] }>): Promise<Response> {
  const { cluster } = readQuery(clusterQuerySchema, request);
  const text = params.text?.join('/') ?? '';
  const id = text === '' ? null : ((await findLatest(db, text, cluster)) ?? (await resolveId(db, text)));
  const location = id === null ? withQuery('/', { q: text, cluster, missed: text && 1 }) : decisionPath(id);
  return new Response(null, { status: 307, headers: { location, 'cache-control': 'no-store' } });
}
