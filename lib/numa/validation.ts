import type { Node } from '../kube/objects';
import type { Pod } from '../kube/pod';
import type { NumaObjects } from './model';

export const VALIDATORS = ['k8scfg', 'nrt', 'podst', 'schedcache'] as const;
export type Validator = (typeof VALIDATORS)[number];

/** The first six fields are upstream's result. */
export interface Finding {
  node: string;
  area: string;
  component: string;
  setting: string;
  expected: string;
  detected: string;
  fix: string;
}

export interface Verdict {
  findings: Finding[];
  /** Checks that could not be made. No nodes means that it holds for them all. */
  unknown: { why: string; nodes: string[] }[];
  /** What a pass does and does not show. */
  notes: string[];
}

type Objects = NumaObjects & { Node: Node; Pod: Pod };

/** What the validators may know of a cluster. */
export interface Evidence {
  all<Kind extends keyof Objects>(kind: Kind): ReadonlyMap<string, Objects[Kind]>;
  /** Why the objects of a kind are not all known, or null if they are. */
  gap(kind: keyof Objects): string | null;
  /** Whether the cluster is known not to serve a kind. */
  isAbsent(kind: keyof Objects): boolean;
  /** Whether the objects are from files, which hold what someone chose to collect. */
  fromFiles: boolean;
}

export interface Selection {
  nodes: Node[];
  /** In words. */
  how: string;
  /** Nobody chose them: they are those that publish a topology. */
  isAssumed: boolean;
}

export function unknownFor(why: string): Verdict {
  return { findings: [], unknown: [{ why, nodes: [] }], notes: [] };
}

/** Reads `--what` as upstream does, where `help` asks for the list. */
export function parseValidators(list: string): string[] {
  const items = list === '' ? [] : list.toLowerCase().split(',');
  const special = items.find((item) => item === 'help' || item === 'all');
  if (special) return special === 'all' ? [...VALIDATORS] : ['help'];
  const unknown = items.find((item) => !VALIDATORS.some((name) => name === item.trim()));
  if (unknown !== undefined) throw new Error(`unknown validator: ${JSON.stringify(unknown)}`);
  return VALIDATORS.filter((name) => items.some((item) => item.trim() === name));
}
