export type Labels = ReadonlyMap<string, string>;

export const OPERATORS = ['In', 'NotIn', 'Exists', 'DoesNotExist', 'Gt', 'Lt'] as const;

export interface Requirement {
  key: string;
  operator: (typeof OPERATORS)[number];
  values: readonly string[];
}

/** Every requirement must hold, so an empty selector matches everything. Null matches nothing. */
export type Selector = readonly Requirement[] | null;

/** One alternative of a node affinity. The only field is `metadata.name`. */
export interface NodeTerm {
  labels: readonly Requirement[];
  fields: readonly Requirement[];
}

const WHOLE_NUMBER = /^[+-]?\d{1,63}$/;

export function toInt64(text: string | undefined): bigint | null {
  const number = text !== undefined && WHOLE_NUMBER.test(text) ? BigInt(text) : null;
  return number !== null && BigInt.asIntN(64, number) === number ? number : null;
}

/** `value` is undefined where the label is missing. */
export function holds({ operator, values }: Omit<Requirement, 'key'>, value: string | undefined): boolean {
  if (value === undefined) return operator === 'NotIn' || operator === 'DoesNotExist';
  if (operator === 'In') return values.includes(value);
  if (operator === 'NotIn') return !values.includes(value);
  if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists';
  const [found, bound] = [toInt64(value), toInt64(values.length === 1 ? values[0] : undefined)];
  return found !== null && bound !== null && (operator === 'Gt' ? found > bound : found < bound);
}

export function matches(selector: Selector, labels: Labels): boolean {
  if (selector === null) return false;
  for (const requirement of selector) if (!holds(requirement, labels.get(requirement.key))) return false;
  return true;
}

/** Unlike an empty selector, an empty term matches nothing. */
export function matchesTerm({ labels, fields }: NodeTerm, node: { name: string; labels: Labels }): boolean {
  return (
    labels.length + fields.length > 0 &&
    matches(labels, node.labels) &&
    fields.every((field) => holds(field, node.name))
  );
}

export function equalities(labels: Iterable<readonly [string, string]>): Requirement[] {
  return Array.from(labels, ([key, value]) => ({ key, operator: 'In', values: [value] }));
}

/** In kubectl's syntax. */
export function describeRequirement({ key, operator, values }: Requirement): string {
  if (operator === 'Exists' || operator === 'DoesNotExist') return operator === 'Exists' ? key : `!${key}`;
  if (values.length !== 1) return `${key} ${operator.toLowerCase()} (${values.join(', ')})`;
  return `${key}${{ In: '=', NotIn: '!=', Gt: '>', Lt: '<' }[operator]}${values[0]}`;
}

export function describeSelector(selector: Selector): string {
  return selector === null ? 'no selector' : selector.map(describeRequirement).join(', ') || 'any labels';
}

/** kubectl's syntax. Throws with the part that it cannot read. */
export function parseSelector(text: string): Requirement[] {
  const parts = text.match(/(?:[^,(]|\([^)]*\)?)+/g) ?? [];
  return parts.map((part): Requirement => {
    const [, not, key, sign, value] = /^(!?)\s*([\w./-]+)\s*(?:(==?|!=|[<>])\s*([\w.-]*))?$/.exec(part.trim()) ?? [];
    if (key && !sign) return { key, operator: not ? 'DoesNotExist' : 'Exists', values: [] };
    if (key && !not)
      return { key, operator: ({ '!=': 'NotIn', '>': 'Gt', '<': 'Lt' } as const)[sign] ?? 'In', values: [value] };
    const [, setKey, word, values] = /^([\w./-]+)\s+(in|notin)\s*\(([^()]*)\)$/i.exec(part.trim()) ?? [];
    if (!setKey) throw new Error(`"${part.trim()}" is not a label requirement, such as key=value or key in (a,b).`);
    return {
      key: setKey,
      operator: word.toLowerCase() === 'in' ? 'In' : 'NotIn',
      values: values.split(',').map((each) => each.trim()),
    };
  });
}
