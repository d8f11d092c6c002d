import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { findArchived, findRecord } from '../../../archive/lookUp';
import { inBatches } from '../../../archive/store';
import type { Db } from '../../../archive/tables';
import type { Decision } from '../../../decision/model';
import { SECOND } from '../../../decision/time';
import { MOST_PODS_TIMES_NODES } from '../../../formats/kube/Dump';
import { readSimulatorResults } from '../../../formats/kube/simulator';
import type { Pod } from '../../../kube/pod';
import type { Cluster } from '../../../replay/Cluster';
import { explainPod } from '../../../replay/explainPod';
import { resultOf } from '../../../replay/message';
import { idOf, recordOf, wholeSeconds, type PodRecord } from '../../../replay/record';
import { latestFirst, podsWithin, rewind } from '../../../replay/rewind';
import type { PodChoice } from '../protocol';
import type { Source } from '../Sources';
import { applyTo, type Update } from './followKind';

/** At the start, Pods that were placed before are explained up to these, so that the watch is not held up for long. */
const BACKFILL = { pods: 2000, podsTimesNodes: 1_000_000 };
/** A scheduler usually answers in milliseconds. A Pod that it has left alone for this long gets a prediction. */
const PATIENCE_MS = 10 * SECOND;
/** Each kind has its own watch, so the change that let a Pod fit can arrive just after the Pod's own. */
const CATCH_UP_MS = 100;
const CATCH_UP_EVERY_MS = 2 * SECOND;

/** Events tell of a failure too, but only the Pod's own changes come in order with those of the other Pods. */
function resultKeyOf({ nodeName, scheduled, gates }: Pod): string {
  if (nodeName !== null) return 'bound';
  if (gates.length > 0) return 'gated';
  return scheduled && scheduled.reason !== 'SchedulingGated' ? `failed ${resultOf(scheduled.message)}` : 'waiting';
}

/** Replays each Pod at the moment that the watch shows it bound or failed. Its methods must take turns. */
export class LiveReplays {
  /** Replayed and not stored yet. They stay here if the archive fails, as their moment will not come again. */
  private readonly unsaved: Decision[] = [];
  private readonly changedWhileAway = new Set<string>();
  private readonly retried = new Set<string>();
  private readonly waitingSince = new Map<string, number>();
  private hasListed = false;
  private caughtUpAt = 0;

  constructor(
    private readonly cluster: Cluster,
    private readonly choice: PodChoice,
    private readonly db: Db,
    private readonly source: Source,
  ) {}

  async apply(updates: Update<'Pod'>[], listing: boolean): Promise<void> {
    await this.save();
    for (const update of updates) {
      const { value: pod, deleted, object } = update;
      const before = this.cluster.all('Pod').get(pod.key);
      // A Pod that is born with a node was never scheduled. Its kubelet later adds a condition that hides this.
      pod.preset ||= before ? before.preset : !listing && !deleted && pod.nodeName !== null;
      if (pod.nodeName !== null) pod.nominatedNode ??= before?.nominatedNode ?? null;
      const isNews = this.isWanted(pod) && (!before || resultKeyOf(before) !== resultKeyOf(pod));
      if (isNews && listing) this.changedWhileAway.add(pod.key);
      else if (isNews) await this.replay(pod, before);
      if (this.isWanted(pod)) this.unsaved.push(...readSimulatorResults(object));
      applyTo(this.cluster, 'Pod', update);
      if (this.unsaved.length * this.cluster.all('Node').size > 50_000) await this.save();
    }
    await this.save();
  }

  /** Explains what happened before the list, or while the watch was broken, from the state that is there now. */
  async catchUp(): Promise<void> {
    const { cluster, choice, changedWhileAway } = this;
    const entries = latestFirst(cluster);
    const most = this.hasListed
      ? podsWithin(cluster, MOST_PODS_TIMES_NODES)
      : Math.min(BACKFILL.pods, podsWithin(cluster, BACKFILL.podsTimesNodes));
    const changed = entries.filter(({ pod }) => changedWhileAway.has(pod.key));
    const chosen = changed
      .filter(({ pod }, position) => position < most || pod.nodeName === null)
      .slice(0, podsWithin(cluster, MOST_PODS_TIMES_NODES));
    const archived = await findArchived(
      this.db,
      chosen.map(({ pod, record }) => idOf(pod, record)),
    );
    const wanted = new Set(chosen.flatMap(({ pod, record }) => (archived.has(idOf(pod, record)) ? [] : pod)));
    for (const batch of inBatches(
      rewind(cluster, entries, wanted, { profiles: choice.profiles, stateAt: Date.now() }),
    )) {
      await this.source.store(batch);
      await nextTurn();
    }
    if (this.hasListed && chosen.length < changed.length)
      this.source.warn(
        `${changed.length - chosen.length} Pods that were placed while the watch was broken are not explained.`,
      );
    for (const { pod } of chosen) if (pod.nodeName === null) this.retried.add(pod.key);
    changedWhileAway.clear();
    this.hasListed = true;
  }

  noteRetry(podKey: string): void {
    this.retried.add(podKey);
  }

  /** Raises the counts of retried Pods, and predicts for those that no scheduler has taken. */
  async tidy(): Promise<void> {
    const pods = this.cluster.all('Pod');
    for (const key of this.retried) {
      const pod = pods.get(key);
      const record = pod && this.isWanted(pod) ? recordOf(pod, this.cluster) : null;
      const stored = record && record.attempts > 1 ? await findRecord(this.db, idOf(pod!, record)) : null;
      if (stored && stored.attempts! < record!.attempts) this.unsaved.push({ ...stored, attempts: record!.attempts });
      this.retried.delete(key);
    }
    for (const [key, since] of this.waitingSince) {
      if (Date.now() - since < PATIENCE_MS) break;
      this.waitingSince.delete(key);
      const pod = pods.get(key);
      if (pod && resultKeyOf(pod) === 'waiting') this.unsaved.push(this.explain(pod, recordOf(pod, this.cluster)));
    }
    await this.save();
  }

  private isWanted({ namespace }: Pod): boolean {
    return this.choice.namespaces.length === 0 || this.choice.namespaces.includes(namespace);
  }

  private explain(pod: Pod, record: PodRecord): Decision {
    return explainPod(pod, record, this.cluster, {
      profiles: this.choice.profiles,
      stateAt: Date.now(),
      rebuilt: false,
    });
  }

  /** The cluster still holds the Pod as it was before, which is to say on no node. */
  private async replay(pod: Pod, before: Pod | undefined): Promise<void> {
    if (resultKeyOf(pod) === 'waiting') return void this.waitingSince.set(pod.key, Date.now());
    const record = recordOf(pod, this.cluster);
    // The condition keeps the time of the first failure, whatever becomes of its message.
    if (record.message !== null && before && resultKeyOf(before).startsWith('failed'))
      record.at = wholeSeconds(Date.now());
    let decision = this.explain(pod, record);
    if (
      decision.replay?.agreement !== 'agrees' &&
      record.attempts > 0 &&
      Date.now() - this.caughtUpAt > CATCH_UP_EVERY_MS
    ) {
      await sleep(CATCH_UP_MS);
      this.caughtUpAt = Date.now();
      const second = this.explain(pod, record);
      if (second.replay?.agreement === 'agrees' || !decision.replay) decision = second;
    }
    this.unsaved.push(decision);
    this.retried.add(pod.key);
  }

  private async save(): Promise<void> {
    if (this.unsaved.length === 0) return;
    await this.source.store(this.unsaved);
    this.unsaved.length = 0;
    await nextTurn();
  }
}
