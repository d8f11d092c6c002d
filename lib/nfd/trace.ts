import type { Engine } from './Engine';
import { holdsOnElements, type Condition, type Matcher } from './Matcher';
import { RuleError, type Elements, type Expression, type Feature, type Features } from './model';

/** One expression, evaluated by itself. */
export interface Check {
  /** Null for `matchName`, and for the feature as a whole. */
  element: string | null;
  wanted: string;
  found: string;
  holds: boolean;
  error?: string;
}

export interface TermTrace {
  feature: string;
  /** Whether the checks are of the instances that come nearest, as one instance must pass them all. */
  ofInstances: boolean;
  checks: Check[];
}

export interface Trace {
  all: TermTrace[];
  any: TermTrace[][];
}

const VALUES_SHOWN = 6;

function describeWanted({ op, values, type }: Expression): string {
  const [first, second] = values.map((value) => (type === 'version' ? `version ${value}` : value));
  const either = values.map((value) => value || '""').join(' or ');
  const words = new Map(
    Object.entries({
      '': 'in any state',
      Exists: 'present',
      DoesNotExist: 'absent',
      IsTrue: 'true',
      IsFalse: 'false',
      In: either,
      NotIn: `other than ${either}`,
      InRegexp: `matching ${either}`,
      Gt: `above ${first}`,
      Ge: `at least ${first}`,
      Lt: `below ${first}`,
      Le: `at most ${first}`,
      GtLt: `above ${first} and below ${second}`,
      GeLe: `from ${first} to ${second}`,
    }),
  );
  return words.get(op) ?? `${op} ${either}`;
}

function listValues(values: Iterable<string>): string {
  const distinct = [...new Set(values)].sort();
  const shown = distinct
    .slice(0, VALUES_SHOWN)
    .map((value) => value || '""')
    .join(', ');
  return distinct.length > VALUES_SHOWN ? `${shown} and ${distinct.length - VALUES_SHOWN} more` : shown;
}

function attempt(test: () => boolean): Pick<Check, 'holds' | 'error'> {
  try {
    return { holds: test() };
  } catch (error) {
    if (error instanceof RuleError) return { holds: false, error: error.message };
    throw error;
  }
}

const countFailed = (checks: { holds: boolean }[]): number => checks.filter(({ holds }) => !holds).length;

function checkElements(conditions: Condition[], feature: Feature): Check[] {
  return conditions.map((condition) => {
    const { element, expression } = condition;
    const value = feature.attributes?.get(element);
    const found = value === undefined ? `${feature.flags?.has(element) ? 'the flag' : 'no'} ${element}` : value || '""';
    return {
      element,
      wanted: describeWanted(expression),
      found,
      ...attempt(() => holdsOnElements(condition, feature)),
    };
  });
}

function checkInstances(conditions: Condition[], instances: readonly Elements[]): Check[] {
  const rows = instances.map((instance) =>
    conditions.map(({ element, test }) => attempt(() => test(instance.get(element)))),
  );
  const nearest = rows.reduce((best, row) => (countFailed(row) < countFailed(best) ? row : best));
  const alike = instances.filter((_, row) => rows[row].every(({ holds }, at) => holds === nearest[at].holds));
  return conditions.map(({ element, expression }, at) => {
    const values = listValues(alike.flatMap((instance) => instance.get(element) ?? []));
    const found = values === '' ? `no ${element}` : nearest[at].holds ? values : `only ${values}`;
    const broken = rows.find((row) => row[at].error)?.[at];
    return { element, wanted: describeWanted(expression), found, ...(broken ?? nearest[at]) };
  });
}

function checkName(matcher: Matcher, feature: Feature): Check {
  const names = [
    feature.flags ?? [],
    feature.attributes?.keys() ?? [],
    ...feature.instances.map((each) => each.keys()),
  ].flatMap((each) => [...each]);
  const result = attempt(() => matcher.hasName(feature));
  const found = result.holds
    ? listValues(names.filter(matcher.nameTest!))
    : names.length > VALUES_SHOWN
      ? `none among its ${names.length} names`
      : `only ${listValues(names) || 'no names'}`;
  return { element: null, wanted: `to have a name ${describeWanted(matcher.term.nameExpression!)}`, found, ...result };
}

function traceTerm(matcher: Matcher, features: Features): TermTrace {
  const { conditions } = matcher;
  const feature = features.get(matcher.feature);
  const whole = (holds: boolean, found: string): Check => ({ element: null, wanted: 'to be discovered', found, holds });
  const hasElements = Boolean(feature?.flags ?? feature?.attributes);
  if (!feature || (conditions && !hasElements && feature.instances.length === 0)) {
    const found = `no ${matcher.feature}${feature ? ' instances' : ' at all'}`;
    const checks = conditions?.map(({ element, expression }) => ({
      element,
      wanted: describeWanted(expression),
      found,
      holds: false,
    }));
    return { feature: matcher.feature, ofInstances: false, checks: checks?.length ? checks : [whole(false, found)] };
  }
  const onElements = conditions && hasElements ? checkElements(conditions, feature) : null;
  const onInstances = conditions && feature.instances.length > 0 ? checkInstances(conditions, feature.instances) : null;
  const ofInstances = onInstances !== null && (!onElements || countFailed(onInstances) < countFailed(onElements));
  const checks = [
    ...((ofInstances ? onInstances : onElements) ?? []),
    ...(matcher.nameTest ? [checkName(matcher, feature)] : []),
  ];
  return { feature: matcher.feature, ofInstances, checks: checks.length > 0 ? checks : [whole(true, 'it')] };
}

/** Unlike the engine, it goes on past a failure, so that it shows everything that is in the way. */
export function traceRule({ all, any }: Engine, features: Features): Trace {
  const traceAll = (matchers: Matcher[]): TermTrace[] => matchers.map((matcher) => traceTerm(matcher, features));
  return { all: traceAll(all), any: any.map(traceAll) };
}

/** The terms that decide it: those of `matchFeatures`, and of the alternative that comes nearest. */
export function decidingTerms({ all, any }: Trace): TermTrace[] {
  const missesOf = (terms: TermTrace[]): number => countFailed(terms.flatMap(({ checks }) => checks));
  return [...(any.toSorted((a, b) => missesOf(a) - missesOf(b))[0] ?? []), ...all];
}

export function countMisses(trace: Trace): number {
  return countFailed(decidingTerms(trace).flatMap(({ checks }) => checks));
}

function describeCheck({ feature, ofInstances, checks }: TermTrace, { element, wanted, found }: Check): string {
  const met = checks.filter((check) => ofInstances && check.holds && check.element !== null);
  const where =
    met.length > 0 ? `, where ${met.map((check) => `${check.element} is ${check.wanted}`).join(' and ')},` : '';
  return `${[feature, element, wanted].filter(Boolean).join(' ')};${where.slice(1)} the node has ${found}`;
}

/** "wants pci.device vendor 10de; the node has only 8086" */
export function describeMisses(trace: Trace): string {
  const misses = decidingTerms(trace).flatMap((term) =>
    term.checks.filter(({ holds }) => !holds).map((check) => describeCheck(term, check)),
  );
  const more = misses.length > 3 ? `. ${misses.length - 3} more expressions fail` : '';
  return `wants ${misses.slice(0, 3).join('. It also wants ')}${more}${trace.any.length > 1 && !trace.any.some((terms) => terms.every(({ checks }) => countFailed(checks) === 0)) ? ` (the nearest of ${trace.any.length} alternatives)` : ''}`;
}

/** "pci.device vendor 10de" */
export function describeMatch(trace: Trace): string {
  const facts = decidingTerms(trace).flatMap(({ feature, checks }) =>
    checks.map(({ element, wanted }) => [feature, element, wanted].filter(Boolean).join(' ')),
  );
  return facts.length === 0
    ? 'every node'
    : `on ${facts.slice(0, 3).join(' and ')}${facts.length > 3 ? ' and more' : ''}`;
}
