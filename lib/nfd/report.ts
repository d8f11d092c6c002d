import type { Node } from '../kube/objects';
import { describeTaint } from '../kube/taints';
import { Discovery, type Rulebook } from './Discovery';
import type { Features, RuleTaint } from './model';
import type { Entry } from './publish';
import { describeMisses, type Trace } from './trace';

type Texts = Record<string, string>;

/** The engine's raw output, before prefixes. */
export interface RuleReport extends Record<'labels' | 'annotations' | 'vars' | 'extendedResources', Texts> {
  name: string;
  object: string;
  isMatch: boolean;
  error?: string;
  /** whyhere could not run its template, or that of a rule whose output it reads. */
  unknown?: true;
  taints: readonly Partial<RuleTaint>[];
  why?: string;
  trace?: Trace;
}

export interface NodeReport {
  name: string;
  rules: RuleReport[];
  groups: { name: string; isMatch: boolean; rules: RuleReport[] }[];
  /** What would be written to the Node. `onNode` is null where that cannot be told. */
  published: (Omit<Entry, 'rule'> & { rule: string | null; onNode: boolean | null })[];
}

/** As much of a Node as NFD writes to. */
export interface Marks {
  labels: Texts;
  taints: string[];
  resources: string[];
}

const NONE: Texts = {};
const plain = (map: ReadonlyMap<string, string>): Texts => (map.size === 0 ? NONE : Object.fromEntries(map));

export function marksOf({ labels, taints, allocatable }: Node): Marks {
  return {
    labels: plain(labels),
    taints: taints.map(describeTaint),
    resources: [...allocatable.keys()].filter((name) => name.includes('/')),
  };
}

function isOnNode({ kind, key, value }: Entry, marks: Marks | null): boolean | null {
  if (!marks || kind === 'annotation') return null;
  return kind === 'label'
    ? marks.labels[key] === value
    : (kind === 'taint' ? marks.taints : marks.resources).includes(key);
}

function reportRules(discovery: Discovery, withTraces: boolean): RuleReport[] {
  const traces = withTraces ? discovery.traces() : [];
  const hasDoubts = discovery.results.some(({ unsupported }) => unsupported);
  const whyOf = (at: number): string | undefined => {
    if (discovery.isDoubtful(at)) return 'reads the output of a template that whyhere cannot run';
    return discovery.results[at].isMatch ? undefined : describeMisses(traces[at]);
  };
  return discovery.results.map(
    ({ isMatch, error, unsupported, labels, annotations, vars, taints, extendedResources }, at) => ({
      name: discovery.engines[at].rule.name,
      object: discovery.engines[at].rule.object,
      isMatch,
      error,
      unknown: hasDoubts && (unsupported || discovery.isDoubtful(at)) ? true : undefined,
      labels: plain(labels),
      annotations: plain(annotations),
      vars: plain(vars),
      taints: taints.map(({ key, value, effect }) => ({ key, value: value || undefined, effect })),
      extendedResources: plain(extendedResources),
      why: withTraces && error === undefined ? whyOf(at) : undefined,
      trace: traces.at(at),
    }),
  );
}

export function reportNode(
  name: string,
  discovery: Discovery,
  { groups }: Rulebook,
  marks: Marks | null,
  withTraces: boolean,
): NodeReport {
  return {
    name,
    rules: reportRules(discovery, withTraces),
    groups: groups.map((group) => {
      const rules = reportRules(new Discovery(group.engines, discovery.discovered), withTraces);
      return { name: group.name, isMatch: rules.some(({ isMatch }) => isMatch), rules };
    }),
    published: discovery.entries
      .filter(({ rule }) => rule === null || !discovery.isDoubtful(rule))
      .map((entry) => ({
        ...entry,
        rule: entry.rule === null ? null : discovery.engines[entry.rule].rule.name,
        onNode: isOnNode(entry, marks),
      })),
  };
}

/** Lists of pairs, as an element may be called `__proto__`. */
export interface PlainFeature {
  name: string;
  flags: string[] | null;
  attributes: [string, string][] | null;
  instances: [string, string][][];
}

export function flattenFeatures(features: Features): PlainFeature[] {
  return [...features]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, { flags, attributes, instances }]) => ({
      name,
      flags: flags && [...flags],
      attributes: attributes && [...attributes],
      instances: instances.map((instance) => [...instance]),
    }));
}
