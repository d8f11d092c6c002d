import type { Decision } from '../decision/model';
import type { Pod } from '../kube/pod';
import type { Cluster } from './Cluster';
import { explainPod, summarisePod, type Moment } from './explainPod';
import { bindingEventOf, earlierFailuresOf, recordOf, type PodRecord } from './record';

export interface Entry {
  pod: Pod;
  record: PodRecord;
}

const NO_STATE =
  'Only an Event tells of this attempt, and the state of that moment is not known, so there is no replay.';

/** Unbound Pods, then bound ones from the latest back. Conditions count whole seconds, so more is needed for the order. */
export function latestFirst(cluster: Cluster): Entry[] {
  const entries = Array.from(cluster.all('Pod').values(), (pod) => {
    const record = recordOf(pod, cluster);
    const isBound = record.state === 'bound';
    const keys = [
      Number(pod.nodeName === null),
      record.at ?? 0,
      Number(isBound),
      (isBound && bindingEventOf(pod, cluster)?.at) || 0,
      pod.createdAt ?? 0,
      pod.version,
    ];
    return { pod, record, keys };
  });
  return entries.sort((a, b) => {
    const differing = a.keys.findIndex((key, at) => key !== b.keys[at]);
    return differing >= 0 ? b.keys[differing] - a.keys[differing] : a.pod.key < b.pod.key ? 1 : -1;
  });
}

/**
 * Explains the wanted Pods from a later state, by taking the bound Pods out one by one. The cluster is whole again when
 * this ends, and its Pods must not change before then.
 */
export function* rewind(
  cluster: Cluster,
  entries: Entry[],
  wanted: ReadonlySet<Pod>,
  moment: Omit<Moment, 'rebuilt'>,
): Generator<Decision> {
  const bindings = new Map<number | null, number>();
  for (const { record } of entries)
    if (record.state === 'bound') bindings.set(record.at, (bindings.get(record.at) ?? 0) + 1);
  const removed: Pod[] = [];
  let left = wanted.size;
  try {
    for (const { pod, record } of entries) {
      if (left === 0) return;
      if (pod.nodeName !== null) {
        cluster.occupants.toggle(pod, false);
        removed.push(pod);
      }
      if (!wanted.has(pod)) continue;
      left--;
      const neighbours = record.state === 'bound' ? bindings.get(record.at)! - 1 : 0;
      yield explainPod(pod, record, cluster, { ...moment, rebuilt: true, neighbours });
      for (const failure of earlierFailuresOf(pod, cluster)) yield summarisePod(pod, failure, NO_STATE);
    }
  } finally {
    for (const pod of removed) cluster.occupants.toggle(pod, true);
  }
}

/** A replay takes time and space for every node, so the number of Pods to explain is bounded by their product. */
export function podsWithin(cluster: Cluster, podsTimesNodes: number): number {
  return Math.floor(podsTimesNodes / Math.max(cluster.all('Node').size, 1));
}
