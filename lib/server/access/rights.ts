import { inChunks } from '../../archive/write';
import type { Grant } from '../../decision/visibility';
import { FORMATS } from '../../formats';
import type { Question, Reviewer } from './Reviewer';

export interface Rights extends Omit<Grant, 'cluster'> {
  user: string;
  mayImport: boolean;
  mayRemoveImports: boolean;
  mayKeep: boolean;
  mayReadMetrics: boolean;
}

/** RBAC takes any group and resource, so these rights need no CRD. */
export const OWN_GROUP = 'archive.whyhere';
const REVIEWS_AT_ONCE = 20;
const DECISION_KINDS = FORMATS.flatMap(({ resources, isConfiguration }) => (isConfiguration ? [] : resources));

function may(verb: string, group: string, resource: string, namespace?: string): Question {
  return { resourceAttributes: { verb, group, resource, namespace } };
}

/** What the first token that the cluster knows may do there, or null if it knows none. */
export async function reviewRights(reviewer: Reviewer, tokens: string[], namespaces: string[]): Promise<Rights | null> {
  const user = (await Promise.all(tokens.map((token) => reviewer.identify(token)))).find(Boolean);
  if (!user) return null;
  const ask = (questions: Question[]): Promise<boolean[]> =>
    Promise.all(questions.map((question) => reviewer.allows(user, question)));

  const [allPods, mayImport, mayRemoveImports, mayKeep, mayReadMetrics, ...kinds] = await ask([
    may('list', '', 'pods'),
    may('create', OWN_GROUP, 'imports'),
    may('delete', OWN_GROUP, 'imports'),
    may('create', OWN_GROUP, 'keeps'),
    { nonResourceAttributes: { verb: 'get', path: '/metrics' } },
    ...DECISION_KINDS.map(({ group, plural }) => may('list', group, plural)),
  ]);
  const granted: string[] = [];
  for (const chunk of inChunks(allPods ? [] : namespaces, REVIEWS_AT_ONCE)) {
    const answers = await ask(chunk.map((namespace) => may('list', '', 'pods', namespace)));
    granted.push(...chunk.filter((_, position) => answers[position]));
  }
  const seen = { clusterWide: kinds.includes(true), namespaces: allPods ? ('all' as const) : granted };
  return { user: user.username, ...seen, mayImport, mayRemoveImports, mayKeep, mayReadMetrics };
}
