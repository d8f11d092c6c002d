import type { Node } from '../kube/objects';
import type { Kind } from './objects';
import type { BlockerDetail } from '../decision/replay';
import type { Pod } from '../kube/pod';
import type { Cluster } from './Cluster';
import type { Host } from './Host';
import type { Profile } from './profile';
import type { Roots } from './roots';

/** One Pod before one cluster. */
export interface Attempt {
  pod: Pod;
  cluster: Cluster;
  profile: Profile;
  hosts: Host[];
  /** The Pod is bound, and the state is from after that. */
  isRewound: boolean;
  roots: Roots;
  /** Pods that wait for this node, and whose room the attempt must leave free. */
  nominatedOn(node: Pick<Node, 'name'>): Pod[];
  /** Says that the result depends on a kind, so that its absence is named. True if the kind is there. */
  needs(kind: Kind, consequence: string): boolean;
}

/** Something that a person could do. Each part is applied to a replay before it is suggested. */
export interface Change {
  text: string;
  pod?(pod: Pod): Pod;
  node?(node: Node): Node;
  without?: Pod[];
  /** Where it sets the Pod's whole request for a resource. Of two such changes only the lower is advised. */
  cap?: { resource: string; amount: number };
}

export interface Blocker extends BlockerDetail {
  /** The scheduler's own string. Null where it would stop before noticing this one. */
  reason: string | null;
  /** Pods are always named with `namePod`, so that they can be hidden from a reader who may not see them. */
  text: string;
  /** Roughly how much the change asks for, where an edit of one line is 1. */
  cost?: number;
  change?(): Change | null;
}

/** What a filter has worked out before it sees any node, as in the scheduler's PreFilter. */
export interface Filter {
  /** Rejects the Pod as a whole. */
  refusal?: Blocker;
  /** The only nodes that the scheduler will look at. */
  only?: ReadonlySet<string>;
  check?(host: Host): Blocker[] | null;
}

export interface Plugin {
  name: string;
  filter?: {
    description: string;
    /** Null where it has nothing to check. */
    prepare(attempt: Attempt): Filter | null;
  };
  scorer?: {
    description: string;
    weight: number;
    /** 0 to 100 for each feasible host, or why it is skipped. */
    score(attempt: Attempt, feasible: Host[]): number[] | { skipped: string };
  };
}

export function namePod({ id }: Pod): string {
  return `Pod ${id}`;
}

export function namePods(pods: readonly Pod[]): string {
  const [first] = pods.toSorted((a, b) => (a.id < b.id ? -1 : 1));
  return pods.length === 1 ? namePod(first) : `${namePod(first)} and ${pods.length - 1} more`;
}

export function moving(pods: Pod[]): Pick<Blocker, 'cost' | 'change'> {
  return { cost: 1 + pods.length, change: () => ({ text: `move or delete ${namePods(pods)}`, without: pods }) };
}

export function without<T>(items: readonly T[], item: T): T[] {
  return items.filter((each) => each !== item);
}

export function orNull(blockers: Blocker[]): Blocker[] | null {
  return blockers.length > 0 ? blockers : null;
}

export type Check = (node: Node) => Blocker | null;

/** Every check's blocker is kept, but the scheduler reports only the first. */
export function firstOfAll(checks: Check[]): Filter {
  return {
    check({ node }) {
      const broken = checks.map((check) => check(node)).filter((blocker) => blocker !== null);
      return orNull(broken.map((blocker, at) => (at === 0 ? blocker : Object.assign({}, blocker, { reason: null }))));
    },
  };
}

export function largest(values: readonly number[]): number {
  return values.reduce((most, value) => Math.max(most, value), -Infinity);
}

export function smallest(values: readonly number[]): number {
  return values.reduce((least, value) => Math.min(least, value), Infinity);
}

/** 100 × part ÷ whole, rounded down as Go's integers are. Bytes × 100 can pass what a float holds exactly. */
export function percent(part: number, whole: number): number {
  return whole < 1e13 ? Math.floor((part * 100) / whole) : Number((BigInt(part) * 100n) / BigInt(whole));
}

export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string | null | undefined): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (typeof key === 'string' && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
