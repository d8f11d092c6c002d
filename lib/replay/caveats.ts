import type { Decision } from '../decision/model';
import { listOf } from '../explain/words';
import type { Kind } from '../kube/objects';
import type { Pod } from '../kube/pod';
import type { Cluster } from './Cluster';
import { DEFAULT_SCHEDULER, type Profile } from './profile';

const WITHOUT_THESE_ONLY_SCORES_SHIFT: Kind[] = ['Service', 'ReplicaSet', 'StatefulSet', 'ReplicationController'];

export function describeLack({ unreadable }: Cluster, kind: Kind, consequence: string): string {
  const why = unreadable.get(kind);
  return `${why ? `whyhere ${why === 'forbidden' ? 'has no right to' : 'could not'} read ${kind} objects` : `The input holds no ${kind}`}, so ${consequence}.`;
}

/** Everything that the replay leaves out or lacks. Warnings can change which nodes fit. */
export function listCaveats(
  pod: Pod,
  cluster: Cluster,
  profile: Profile,
  missed: Map<Kind, string>,
): Pick<Decision, 'warnings' | 'notes'> {
  const lacks = (minor: boolean): string[] =>
    [...missed]
      .filter(([kind]) => (WITHOUT_THESE_ONLY_SCORES_SHIFT.includes(kind) || kind.startsWith('CSI')) === minor)
      .map(([kind, consequence]) => describeLack(cluster, kind, consequence));
  const unmodelled = [...pod.unmodelled, ...profile.unmodelled];
  const warnings = [
    !profile.configured &&
      profile.name !== DEFAULT_SCHEDULER &&
      `This Pod is for the scheduler ${profile.name}, whose rules whyhere does not know. The replay shows what kube-scheduler's defaults would do.`,
    unmodelled.length > 0 && `The replay does not model ${listOf(unmodelled, 10)}.`,
    cluster.unreadable.has('Pod') && describeLack(cluster, 'Pod', 'every node counts as empty'),
    ...lacks(false),
    ...cluster.flaws.values(),
  ];
  const notes = [
    pod.nodeName === null &&
      pod.nominatedNode !== null &&
      `The scheduler nominated ${pod.nominatedNode}, where it is evicting Pods of lower priority to make room. The replay does not model preemption.`,
    cluster.origin === 'files' &&
      cluster.all('Pod').size === 1 &&
      'The input holds no other Pod, so every node counts as empty.',
    ...lacks(true),
  ];
  return { warnings: warnings.filter((text) => text !== false), notes: notes.filter((text) => text !== false) };
}
