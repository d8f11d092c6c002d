import { deriveId } from '../decision/id';
import { SECOND, toIso } from '../decision/time';
import type { SchedulingEvent } from '../kube/objects';
import type { Pod } from '../kube/pod';
import type { Cluster } from './Cluster';
import { resultOf } from './message';

/** What the cluster says of one scheduling result of a Pod. */
export interface PodRecord {
  state: 'bound' | 'failed' | 'error' | 'preset' | 'gated' | 'waiting';
  at: number | null;
  message: string | null;
  /** At least this many. Kubernetes batches its counts of repeated Events. */
  attempts: number;
}

export function toTime(at: number | null): string | null {
  return at === null ? null : toIso(at);
}

/** Events are timed more finely than conditions, and the two must sort together. */
export function wholeSeconds(at: number): number {
  return Math.floor(at / SECOND) * SECOND;
}

function failureOf(message: string, events: SchedulingEvent[], fallback: number | null): PodRecord {
  const same = events.filter((event) => resultOf(event.message) === resultOf(message));
  const times = same.flatMap(({ at }) => at ?? []).sort((a, b) => a - b);
  const attempts = Math.max(
    1,
    same.reduce((sum, { count }) => sum + count, 0),
  );
  const state = /^(0\/\d+ nodes|no nodes) /.test(message) ? 'failed' : 'error';
  return { state, at: times.length > 0 ? wholeSeconds(times[0]) : fallback, message, attempts };
}

function failuresOf(pod: Pod, cluster: Cluster): SchedulingEvent[] {
  return cluster
    .eventsOf(pod)
    .filter(({ reason }) => reason === 'FailedScheduling')
    .sort((a, b) => (a.lastAt ?? 0) - (b.lastAt ?? 0));
}

export function bindingEventOf(pod: Pod, cluster: Cluster): SchedulingEvent | undefined {
  return cluster.eventsOf(pod).find(({ reason }) => reason === 'Scheduled');
}

/** The latest result. Binding sets the PodScheduled condition, so a bound Pod without one was created on its node. */
export function recordOf(pod: Pod, cluster: Cluster): PodRecord {
  const { nodeName, scheduled, gates, createdAt } = pod;
  const untried = { at: createdAt, message: null, attempts: 0 };
  if (nodeName !== null) {
    const at = (scheduled?.status ? scheduled.at : null) ?? bindingEventOf(pod, cluster)?.at ?? null;
    if (pod.preset || (!scheduled && at === null)) return { state: 'preset', ...untried };
    return { state: 'bound', at: at === null ? createdAt : wholeSeconds(at), message: null, attempts: 1 };
  }
  if (gates.length > 0) return { ...untried, state: 'gated', message: scheduled?.message || null };
  const failures = failuresOf(pod, cluster);
  if (scheduled && !scheduled.status && scheduled.reason !== 'SchedulingGated') {
    const failure = failureOf(scheduled.message, failures, scheduled.at);
    return scheduled.reason === 'Unschedulable' ? { ...failure, state: 'failed' } : failure;
  }
  return failures.length > 0 ? failureOf(failures.at(-1)!.message, failures, null) : { state: 'waiting', ...untried };
}

/** Failures that only Events still tell of. */
export function earlierFailuresOf(pod: Pod, cluster: Cluster): PodRecord[] {
  const failures = failuresOf(pod, cluster);
  if (failures.length === 0) return [];
  const results = new Map(failures.map(({ message }) => [resultOf(message), message]));
  results.delete(resultOf(recordOf(pod, cluster).message ?? ''));
  return [...results.values()].map((message) => failureOf(message, failures, null));
}

/** One id for each result of a Pod, however often it was retried and wherever it was read. */
export function idOf({ id, uid, createdAt }: Pod, { state, message }: PodRecord, content = ''): string {
  const result = state === 'failed' || state === 'error' ? resultOf(message!) : state;
  return deriveId(toTime(createdAt), ['kube-pod', id, uid ?? content, result]);
}
