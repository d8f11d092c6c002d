import type { Node } from '../../kube/objects';
import type { Pod } from '../../kube/pod';
import {
  describeRequirement,
  holds,
  matches,
  matchesTerm,
  type NodeTerm,
  type Requirement,
} from '../../kube/selectors';
import { largest, orNull, percent, without, type Blocker, type Filter, type Plugin } from '../plugin';
import type { Roots } from '../roots';

const MISMATCH = "node(s) didn't match Pod's node affinity/selector";
const ENFORCED = "node(s) didn't match scheduler-enforced node affinity";

function meetsAny(terms: readonly NodeTerm[] | null, node: Node): boolean {
  return terms === null || terms.some((term) => matchesTerm(term, node));
}

export function meetsNodeAffinity({ nodeSelector, requiredNodeTerms }: Pod, node: Node): boolean {
  return matches(nodeSelector, node.labels) && meetsAny(requiredNodeTerms, node);
}

function describeMiss(source: string, requirement: Requirement, { labels, name }: Node): string {
  const { key } = requirement;
  const found = key === 'metadata.name' ? name : labels.get(key);
  const has = found === undefined ? 'no such label' : `${key}=${found}`;
  return `${source} wants ${describeRequirement(requirement)}; the node has ${has}`;
}

/** The unmet requirements of the term that comes nearest, as any one term would do. */
export function missesOfNearest(terms: readonly NodeTerm[], node: Node): Requirement[] {
  const misses = terms.map(({ labels, fields }) => [
    ...labels.filter((requirement) => !holds(requirement, node.labels.get(requirement.key))),
    ...fields.filter((requirement) => !holds(requirement, node.name)),
  ]);
  return misses.filter(({ length }) => length > 0).sort((a, b) => a.length - b.length)[0] ?? [];
}

export function describeMisses(source: string, terms: readonly NodeTerm[], node: Node): string[] {
  const nearest = terms.length > 1 ? `the nearest term of ${source}` : source;
  const texts = missesOfNearest(terms, node).map((miss) => describeMiss(nearest, miss, node));
  return texts.length > 0 ? texts : [`${source} has only empty terms, which match no node`];
}

function dropping(requirement: Requirement, source: string): Pick<Blocker, 'cost' | 'change'> {
  const drop = (pod: Pod): Pod => ({
    ...pod,
    nodeSelector: without(pod.nodeSelector, requirement),
    requiredNodeTerms:
      pod.requiredNodeTerms?.map((term) => {
        const [labels, fields] = [without(term.labels, requirement), without(term.fields, requirement)];
        // A term that loses its last requirement asks for nothing, but left empty it would match nothing.
        const emptied = labels.length + fields.length === 0 && term.labels.length + term.fields.length > 0;
        return { labels, fields: emptied ? [{ key: 'metadata.name', operator: 'Exists', values: [] }] : fields };
      }) ?? null,
  });
  return { cost: 1, change: () => ({ text: `drop ${describeRequirement(requirement)} from ${source}`, pod: drop }) };
}

function findBlockers(pod: Pod, added: readonly NodeTerm[] | null, node: Node, roots: Roots): Blocker[] {
  const blockers: Blocker[] = meetsAny(added, node)
    ? []
    : describeMisses("the profile's added affinity", added!, node).map((text) => ({ reason: ENFORCED, text }));
  const reason = blockers.length > 0 ? null : MISMATCH;
  for (const requirement of pod.nodeSelector) {
    if (holds(requirement, node.labels.get(requirement.key))) continue;
    const text = describeMiss('the nodeSelector', requirement, node);
    blockers.push(
      Object.assign({ reason, text }, dropping(requirement, 'the nodeSelector'), roots.ofLabel(requirement, node)),
    );
  }
  if (meetsAny(pod.requiredNodeTerms, node)) return blockers;
  const misses = missesOfNearest(pod.requiredNodeTerms!, node);
  describeMisses('the node affinity', pod.requiredNodeTerms!, node).forEach((text, at) =>
    blockers.push(
      Object.assign(
        { reason, text },
        misses[at] && dropping(misses[at], 'the node affinity'),
        misses[at] && roots.ofLabel(misses[at], node),
      ),
    ),
  );
  return blockers;
}

/** Where every term names its nodes, as a DaemonSet's do, the scheduler looks at no others. */
function narrow(terms: readonly NodeTerm[] | null): Pick<Filter, 'only' | 'refusal'> {
  const lists = (terms ?? []).map(({ fields }) => fields.filter(({ operator }) => operator === 'In'));
  if (lists.length === 0 || lists.some(({ length }) => length === 0)) return {};
  const only = new Set(lists.flatMap((all) => all[0].values.filter((name) => all.every((each) => holds(each, name)))));
  const text = 'the node affinity asks for node names that exclude each other';
  return only.size > 0 ? { only } : { refusal: { reason: 'pod affinity terms conflict', text } };
}

export const NodeAffinity: Plugin = {
  name: 'NodeAffinity',
  filter: {
    description: "Rejects nodes whose labels do not meet the Pod's nodeSelector and required node affinity.",
    prepare({ pod, profile, roots }) {
      const added = profile.addedAffinity.requiredNodeTerms;
      if (pod.nodeSelector.length === 0 && pod.requiredNodeTerms === null && added === null) return null;
      return { ...narrow(pod.requiredNodeTerms), check: ({ node }) => orNull(findBlockers(pod, added, node, roots)) };
    },
  },
  scorer: {
    description: "Favours nodes that meet the Pod's preferred node affinity, by the weights of its terms.",
    weight: 2,
    score({ pod, profile }, feasible) {
      const terms = [...pod.preferredNodeTerms, ...profile.addedAffinity.preferredNodeTerms];
      if (terms.length === 0) return { skipped: 'the Pod has no preferred node affinity' };
      const sums = feasible.map(({ node }) =>
        terms.reduce((sum, { term, weight }) => sum + (matchesTerm(term, node) ? weight : 0), 0),
      );
      const most = largest(sums);
      return sums.map((sum) => (most === 0 ? 0 : percent(sum, most)));
    },
  },
};
