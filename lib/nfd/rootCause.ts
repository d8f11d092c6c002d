import type { Discovery } from './Discovery';
import type { Engine } from './Engine';
import { BACK_REFERENCE, type Rule } from './model';
import { PREFIX, withPrefix, type Entry } from './publish';
import { mayWrite } from './template/mayWrite';
import { countMisses, decidingTerms, describeMatch, describeMisses } from './trace';

/** Something that a Pod needs a node to have, or not to have. */
export interface Want {
  kind: 'label' | 'extended resource' | 'taint';
  key: string;
  /** What the Node has now. */
  has: string | undefined;
  accepts(value: string | undefined): boolean;
}

export interface RootCause {
  text: string;
  /** The rule's position. */
  rule: number | null;
}

/** A rule that could give what is wanted. The value is null where it is computed. */
export interface Source {
  position: number;
  value: string | null;
}

const DEEPEST_REFERENCE = 3;

function findWriter(rule: Rule, kind: Want['kind'] | 'var', key: string): string | null | undefined {
  const spellings = kind === 'var' || !key.startsWith(PREFIX) ? [key] : [key, key.slice(PREFIX.length)];
  const maps = kind === 'var' ? [rule.vars, rule.labels] : [kind === 'label' ? rule.labels : rule.extendedResources];
  const templates =
    kind === 'var' ? [rule.varsTemplate, rule.labelsTemplate] : kind === 'label' ? [rule.labelsTemplate] : [];
  const value = spellings.flatMap((spelling) => maps.flatMap((map) => map.get(spelling) ?? [])).at(0);
  if (value !== undefined) return value.startsWith('@') ? null : value;
  return templates.some((template) => template && spellings.some((spelling) => mayWrite(template, spelling)))
    ? null
    : undefined;
}

/** It does not depend on the node, so it is worked out once for them all. */
export function findSources(engines: readonly Engine[], { kind, key, accepts }: Omit<Want, 'has'>): Source[] {
  return engines.flatMap(({ rule }, position) => {
    const value = kind === 'taint' ? undefined : findWriter(rule, kind, key);
    return value === undefined || (value !== null && !accepts(value)) ? [] : { position, value };
  });
}

/** Why a rule gave nothing, followed back through the rules whose output it reads. */
function describeFailure(discovery: Discovery, position: number, depth = 0): string {
  const { error, unsupported } = discovery.results[position];
  if (error !== undefined) return unsupported ? `has an ${error}` : `fails on this node: ${error}`;
  const trace = discovery.traceOf(position);
  if (discovery.isDoubtful(position))
    return `reads the output of a template that whyhere cannot run, so its result is unknown`;
  const reference = decidingTerms(trace).find(
    ({ feature, checks }) => feature === BACK_REFERENCE && checks.some(({ holds }) => !holds),
  );
  const element = reference?.checks.find(({ holds }) => !holds)?.element;
  const writers = discovery.engines.flatMap(({ rule }, at) =>
    element && depth < DEEPEST_REFERENCE && findWriter(rule, 'var', element) !== undefined ? at : [],
  );
  const writer =
    writers.find((at) => at < position && !discovery.results[at].isMatch) ?? writers.find((at) => at > position);
  if (writer === undefined) return describeMisses(trace);
  const why =
    writer < position ? describeFailure(discovery, writer, depth + 1) : 'runs later, so this one never sees it';
  return `${describeMisses(trace)}. ${element} comes from rule ${discovery.engines[writer].rule.name}, which ${why}`;
}

function explainEntry(discovery: Discovery, { kind, key, has }: Want, entry: Entry): string {
  const giver =
    entry.rule === null
      ? 'A NodeFeature asks for'
      : `Rule ${discovery.engines[entry.rule].rule.name} matches, and gives`;
  const spelled = kind === 'taint' ? entry.key : `${entry.key}=${entry.value}`;
  if (entry.dropped !== null) return `${giver} ${spelled}, but NFD drops it: ${entry.dropped}`;
  if (entry.key !== key) return `${giver} ${spelled}: NFD adds that prefix by default`;
  if (has === undefined) return `${giver} ${spelled}, but the ${kind} is absent from the Node`;
  if (has !== entry.value) return `${giver} ${spelled}, but the Node has ${has}`;
  if (entry.rule === null) return `${spelled} is asked for by a NodeFeature, with no rule`;
  return `${spelled} comes from rule ${discovery.engines[entry.rule].rule.name}, which matches ${describeMatch(discovery.traceOf(entry.rule))}`;
}

/** `discovery` is why there is none, where the node's features are not known. Null if no rule governs what is wanted. */
export function findRootCause(
  engines: readonly Engine[],
  sources: Source[],
  discovery: Discovery | string,
  want: Want,
): RootCause | null {
  const { kind, key, accepts } = want;
  const origin = ({ position, value }: Source): string =>
    `${value === null || kind !== 'label' ? key : `${key}=${value}`} ${value === null && engines[position].rule.labelsTemplate ? 'can come' : 'comes'} from rule ${engines[position].rule.name}, which`;
  if (typeof discovery === 'string')
    return sources.length === 0
      ? null
      : { text: `${origin(sources[0])} cannot be tried: ${discovery}`, rule: sources[0].position };

  const isAbout = (entry: Entry): boolean =>
    entry.kind === kind && entry.key === (kind === 'taint' ? key : withPrefix(key));
  const entry = discovery.entries.find(isAbout);
  const failing = sources.filter(({ position }) => !discovery.results[position].isMatch);
  const overwritten = sources.find(
    ({ position, value }) => value !== null && discovery.results[position].isMatch && position !== entry?.rule,
  );
  if (entry && !accepts(entry.value) && overwritten)
    return {
      text: `${origin(overwritten)} matches, but a later rule overwrites it. ${explainEntry(discovery, want, entry)}`,
      rule: entry.rule,
    };
  if (entry && (accepts(undefined) || accepts(entry.value) || entry.dropped !== null || failing.length === 0))
    return { text: explainEntry(discovery, want, entry), rule: entry.rule };
  if (accepts(undefined) || sources.length === 0) return null;
  if (failing.length === 0)
    return {
      text: `${origin(sources[0])} matches, but its template does not write that key here`,
      rule: sources[0].position,
    };

  const distances = failing.map(({ position }) => (failing.length > 1 ? countMisses(discovery.traceOf(position)) : 0));
  const nearest = failing[distances.indexOf(Math.min(...distances))];
  const prefix = key.includes('/') ? '' : `. By default NFD would write it as ${PREFIX}${key}`;
  return {
    text: `${origin(nearest)} ${describeFailure(discovery, nearest.position)}${prefix}`,
    rule: nearest.position,
  };
}
