import type { Pod, PodTerm } from '../../kube/pod';
import { describeSelector, matches } from '../../kube/selectors';
import type { Room } from '../Occupants';
import {
  groupBy,
  largest,
  moving,
  namePods,
  firstOfAll,
  smallest,
  without,
  type Attempt,
  type Blocker,
  type Check,
  type Plugin,
} from '../plugin';

function covers({ cluster, needs }: Attempt, { namespaces, namespaceSelector }: PodTerm, namespace: string): boolean {
  if (namespaces.includes(namespace)) return true;
  if (namespaceSelector?.length) needs('Namespace', 'a namespaceSelector can only be matched against names');
  return namespaceSelector !== null && matches(namespaceSelector, cluster.labelsOfNamespace(namespace));
}

function selects(attempt: Attempt, term: PodTerm, { labels, namespace }: Pod): boolean {
  return matches(term.selector, labels) && covers(attempt, term, namespace);
}

function namespacesOf(attempt: Attempt, term: PodTerm): string[] {
  return [...attempt.cluster.occupants.namespaces()].filter((namespace) => covers(attempt, term, namespace));
}

function selectedBy(attempt: Attempt, term: PodTerm): Pod[] {
  return namespacesOf(attempt, term).flatMap((namespace) =>
    attempt.cluster.occupants.matching(namespace, term.selector),
  );
}

function byDomain({ cluster }: Attempt, pods: Pod[], topologyKey: string): Map<string, Pod[]> {
  return groupBy(pods, (pod) => cluster.nodeOf(pod)?.labels.get(topologyKey));
}

/** Blockers are the same throughout a domain, so each is made once. */
function inDomains(
  domains: Map<string, Pod[]>,
  key: string,
  blockerOf: (pods: Pod[], place: string) => Blocker,
): Check {
  const blockers = new Map([...domains].map(([domain, pods]) => [domain, blockerOf(pods, `${key}=${domain}`)]));
  return ({ labels }) => (labels.has(key) && blockers.get(labels.get(key)!)) || null;
}

function relaxing(term: PodTerm, list: 'affinity' | 'antiAffinity'): Pick<Blocker, 'cost' | 'change'> {
  const rule = `${list === 'affinity' ? 'affinity' : 'anti-affinity'} to ${describeSelector(term.selector)}`;
  const text = `make the required ${rule} a preferred one`;
  return { cost: 1.2, change: () => ({ text, pod: (pod) => ({ ...pod, [list]: without(pod[list], term) }) }) };
}

/** An occupant counts only if it matches all of the Pod's required terms at once. */
function ownAffinity(attempt: Attempt): Check[] {
  const terms = attempt.pod.affinity;
  if (terms.length === 0) return [];
  const matchesAll = (pod: Pod): boolean => terms.every((term) => selects(attempt, term, pod));
  const partners = selectedBy(attempt, terms[0]).filter(matchesAll);
  const domains = terms.map(({ topologyKey }) => byDomain(attempt, partners, topologyKey));
  const isFirstOfItsGroup = domains.every(({ size }) => size === 0) && matchesAll(attempt.pod);
  const wanted = [...new Set(terms.map(({ selector }) => describeSelector(selector)))].join(' and ');
  return terms.map((term, at) => {
    const { cost, change } = relaxing(term, 'affinity');
    return ({ labels }) => {
      const domain = labels.get(term.topologyKey);
      if (domain !== undefined && (isFirstOfItsGroup || domains[at].has(domain))) return null;
      const text =
        domain === undefined
          ? `has no label ${term.topologyKey}, which the Pod's affinity needs`
          : `${term.topologyKey}=${domain} has no Pod with ${wanted}, which the Pod must be near`;
      return { reason: "node(s) didn't match pod affinity rules", text, cost, change };
    };
  });
}

function ownAntiAffinity(attempt: Attempt): Check[] {
  return attempt.pod.antiAffinity.map((term) => {
    const { cost, change } = relaxing(term, 'antiAffinity');
    const rule = `the Pod's anti-affinity to ${describeSelector(term.selector)}`;
    return inDomains(
      byDomain(attempt, selectedBy(attempt, term), term.topologyKey),
      term.topologyKey,
      (pods, place) => ({
        reason: "node(s) didn't match pod anti-affinity rules",
        text: `${rule} rules out ${place}, which holds ${namePods(pods)}`,
        cost,
        change,
      }),
    );
  });
}

function othersAntiAffinity(attempt: Attempt): Check[] {
  const objections: { pod: Pod; key: string }[] = [];
  for (const pod of attempt.cluster.occupants.withAntiAffinity.maySelect(attempt.pod.labels))
    for (const term of pod.antiAffinity)
      if (selects(attempt, term, attempt.pod)) objections.push({ pod, key: term.topologyKey });
  return [...groupBy(objections, ({ key }) => key)].map(([key, group]) =>
    inDomains(byDomain(attempt, [...new Set(group.map(({ pod }) => pod))], key), key, (pods, place) => ({
      reason: "node(s) didn't satisfy existing pods anti-affinity rules",
      text: `the anti-affinity of ${namePods(pods)} keeps this Pod out of ${place}`,
      ...moving(pods),
    })),
  );
}

/** Points by topology key, then by domain. */
function gatherCredits(attempt: Attempt): Map<string, Map<string, number>> {
  const { pod, cluster, profile } = attempt;
  const credits = new Map<string, Map<string, number>>();
  const credit = (occupant: Pod | Room, topologyKey: string, points: number): void => {
    const domain = cluster.nodeOf(occupant)?.labels.get(topologyKey);
    if (domain === undefined) return;
    const domains = credits.get(topologyKey) ?? credits.set(topologyKey, new Map()).get(topologyKey)!;
    domains.set(domain, (domains.get(domain) ?? 0) + points);
  };
  if (profile.ignorePreferredTermsOfExistingPods && pod.preferredTerms.length === 0) return credits;
  for (const term of pod.preferredTerms) {
    const counts = new Map<Room, number>();
    for (const namespace of namespacesOf(attempt, term))
      cluster.occupants.forEachMatch(namespace, term.selector, (_, room) =>
        counts.set(room, (counts.get(room) ?? 0) + 1),
      );
    for (const [room, count] of counts) credit(room, term.topologyKey, term.weight * count);
  }
  for (const occupant of cluster.occupants.withPreferences.maySelect(pod.labels)) {
    for (const term of occupant.preferredTerms)
      if (selects(attempt, term, pod)) credit(occupant, term.topologyKey, term.weight);
    for (const term of profile.hardPodAffinityWeight > 0 ? occupant.affinity : [])
      if (selects(attempt, term, pod)) credit(occupant, term.topologyKey, profile.hardPodAffinityWeight);
  }
  return credits;
}

export const InterPodAffinity: Plugin = {
  name: 'InterPodAffinity',
  filter: {
    description:
      "Rejects nodes that break the Pod's required affinity or anti-affinity, or another Pod's anti-affinity.",
    prepare(attempt) {
      const checks = [...ownAffinity(attempt), ...ownAntiAffinity(attempt), ...othersAntiAffinity(attempt)];
      if (checks.length === 0) return null;
      return firstOfAll(checks);
    },
  },
  scorer: {
    description: 'Favours nodes near the Pods that this one prefers, or that prefer it, and away from those it avoids.',
    weight: 2,
    score(attempt, feasible) {
      const credits = [...gatherCredits(attempt)];
      if (credits.length === 0) return { skipped: 'no affinity term of this or another Pod applies' };
      const raw = feasible.map(({ node: { labels } }) =>
        credits.reduce((sum, [key, domains]) => sum + ((labels.has(key) && domains.get(labels.get(key)!)) || 0), 0),
      );
      const [least, most] = [smallest(raw), largest(raw)];
      // In floats, as the scheduler does it: 29 out of 100 gives 28.
      return raw.map((own) => (most === least ? 0 : Math.trunc(100 * ((own - least) / (most - least)))));
    },
  },
};
