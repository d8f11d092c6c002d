import type { Amounts } from '../kube/amounts';
import type { Pod } from '../kube/pod';
import { matches, type Selector } from '../kube/selectors';
import { SetMap } from './SetMap';

export interface Room {
  pods: Set<Pod>;
  held: Map<string, number>;
  heldForScore: Map<string, number>;
}

const emptyRoom = (): Room => ({ pods: new Set(), held: new Map(), heldForScore: new Map() });
const VACANT = emptyRoom();

function addTo(totals: Map<string, number>, amounts: Amounts, sign: number): void {
  for (const [resource, amount] of amounts) totals.set(resource, (totals.get(resource) ?? 0) + sign * amount);
}

/** The Pods that hold room on a node, indexed so that no replay has to look at all of them. */
export class Occupants {
  readonly withPorts = new Set<Pod>();
  readonly withDisks = new Set<Pod>();
  readonly withAntiAffinity = new Set<Pod>();
  /** Those whose terms add to or take from another Pod's score. */
  readonly withPreferences = new Set<Pod>();
  /** By `namespace/claim`. */
  readonly usingClaim = new SetMap<Pod>();
  /** By node. They are not bound yet, but room is kept for them. */
  readonly nominated = new SetMap<Pod>();
  private readonly rooms = new Map<string, Room>();
  private readonly byNamespace = new Map<string, { pods: Set<Pod>; byLabel: SetMap<Pod> }>();

  roomOn(nodeName: string): Room {
    return this.rooms.get(nodeName) ?? VACANT;
  }

  namespaces(): Iterable<string> {
    return this.byNamespace.keys();
  }

  matching(namespace: string, selector: Selector): Pod[] {
    const index = this.byNamespace.get(namespace);
    if (!index || selector === null) return [];
    let candidates: ReadonlySet<Pod>[] = [index.pods];
    const sizeOf = (sets: ReadonlySet<Pod>[]): number => sets.reduce((sum, { size }) => sum + size, 0);
    for (const { key, operator, values } of selector) {
      if (operator !== 'In') continue;
      const sets = [...new Set(values)].map((value) => index.byLabel.get(`${key}=${value}`));
      if (sizeOf(sets) < sizeOf(candidates)) candidates = sets;
    }
    const found: Pod[] = [];
    for (const set of candidates) for (const pod of set) if (matches(selector, pod.labels)) found.push(pod);
    return found;
  }

  toggle(pod: Pod, present: boolean): void {
    const { nodeName, namespace, nominatedNode, demand } = pod;
    if (pod.finished) return;
    if (nodeName === null) return void (nominatedNode && this.nominated.toggle(nominatedNode, pod, present));
    const toggleIn = (set: Set<Pod>): unknown => (present ? set.add(pod) : set.delete(pod));

    const room = this.rooms.get(nodeName) ?? emptyRoom();
    toggleIn(room.pods);
    addTo(room.held, demand.held, present ? 1 : -1);
    addTo(room.heldForScore, demand.heldForScore, present ? 1 : -1);
    if (room.pods.size > 0) this.rooms.set(nodeName, room);
    else this.rooms.delete(nodeName);

    const index = this.byNamespace.get(namespace) ?? { pods: new Set(), byLabel: new SetMap() };
    toggleIn(index.pods);
    for (const [key, value] of pod.labels) index.byLabel.toggle(`${key}=${value}`, pod, present);
    if (index.pods.size > 0) this.byNamespace.set(namespace, index);
    else this.byNamespace.delete(namespace);

    if (pod.ports.length > 0) toggleIn(this.withPorts);
    if (pod.disks.length > 0) toggleIn(this.withDisks);
    if (pod.antiAffinity.length > 0) toggleIn(this.withAntiAffinity);
    if (pod.affinity.length + pod.preferredTerms.length > 0) toggleIn(this.withPreferences);
    for (const { name } of pod.claims) this.usingClaim.toggle(`${namespace}/${name}`, pod, present);
  }
}
