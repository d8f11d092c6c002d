import { compileExpression, type Test } from './expression';
import type { Elements, Expression, Feature, Features, Term } from './model';

export interface Condition {
  element: string;
  expression: Expression;
  test: Test;
}

function byName(a: Elements, b: Elements): number {
  const [first, second] = [a.get('Name')!, b.get('Name')!];
  return first < second ? -1 : first > second ? 1 : 0;
}

function hit(name: string, value?: string): Elements {
  const element = new Map<string, string>().set('Name', name);
  return value === undefined ? element : element.set('Value', value);
}

/** The flags and the attributes of a feature count as one thing, apart from its instances. */
export function holdsOnElements(
  { element, expression, test }: Condition,
  { flags, attributes }: Feature,
  hits?: Elements[],
): boolean {
  const onFlags = flags !== null && test(flags.has(element) ? null : undefined);
  const onAttributes = attributes !== null && test(attributes.get(element));
  if (onFlags) hits?.push(hit(element));
  if (onAttributes) hits?.push(hit(element, attributes.get(element) ?? ''));
  return expression.op === 'DoesNotExist' && flags && attributes ? onFlags && onAttributes : onFlags || onAttributes;
}

/** One term, ready to run on many nodes. Its methods throw `RuleError`. */
export class Matcher {
  readonly feature: string;
  readonly conditions: Condition[] | null;
  readonly nameTest: Test | null;

  constructor(readonly term: Term) {
    this.feature = term.feature.toLowerCase();
    this.conditions =
      term.expressions?.map(([element, expression]) => ({
        element,
        expression,
        test: compileExpression(expression),
      })) ?? null;
    this.nameTest = term.nameExpression && compileExpression(term.nameExpression);
  }

  /** `hits` gathers the matched elements, for a template. */
  matches(features: Features, hits?: Elements[]): boolean {
    const feature = features.get(this.feature);
    if (!feature) return false;
    if (this.conditions && !this.meetsConditions(feature, this.conditions, hits)) return false;
    return !this.nameTest || this.hasName(feature, hits);
  }

  hasName({ flags, attributes, instances }: Feature, hits?: Elements[]): boolean {
    const test = this.nameTest!;
    const named: Elements[] = [];
    for (const name of flags ?? []) if (test(name)) named.push(hit(name));
    for (const [name, value] of attributes ?? []) if (test(name)) named.push(hit(name, value));
    named.sort(byName);
    for (const instance of instances) if ([...instance.keys()].filter(test).length > 0) named.push(instance);
    for (const element of named) hits?.push(element);
    return named.length > 0;
  }

  private meetsConditions(feature: Feature, conditions: Condition[], hits?: Elements[]): boolean {
    const before = hits?.length ?? 0;
    let holds = feature.flags !== null || feature.attributes !== null;
    for (let at = 0; holds && at < conditions.length; at++) holds = holdsOnElements(conditions[at], feature, hits);
    if (hits && !holds) hits.length = before;
    // NFD tries every instance, so one that cannot be compared fails the rule even after another has matched.
    for (const instance of feature.instances) {
      let all = true;
      for (let at = 0; all && at < conditions.length; at++)
        all = conditions[at].test(instance.get(conditions[at].element));
      if (all) hits?.push(instance);
      holds ||= all;
    }
    return holds;
  }
}
