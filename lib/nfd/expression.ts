import { RE2JS } from 're2js';
import { toInt64 } from '../kube/selectors';
import { RuleError, type Expression } from './model';

/** A flag that is there is null, as it has no value. An element that is not there is undefined. */
export type Test = (found: string | null | undefined) => boolean;
type ValueTest = (value: string) => boolean;

const VERSION = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([0-9A-Za-z.-]+))?(?:\+([0-9A-Za-z.-]+))?$/;
const MOST_REMEMBERED = 1000;

/** For each bound, the signs that comparing the element with it may give. */
const COMPARISONS = new Map([
  ['Gt', [[1]]],
  ['Ge', [[0, 1]]],
  ['Lt', [[-1]]],
  ['Le', [[-1, 0]]],
  ['GtLt', [[1], [-1]]],
  [
    'GeLe',
    [
      [0, 1],
      [-1, 0],
    ],
  ],
]);

const quote = (text: string): string => JSON.stringify(text);

function failing(message: string): () => never {
  const error = new RuleError(message);
  return () => {
    throw error;
  };
}

function misused({ op, values }: Expression, rule: string): () => never {
  const given = rule === 'be non-empty' ? '' : ` (have [${values.join(' ')}])`;
  return failing(`invalid expression, 'value' field must ${rule} for Op ${quote(op)}${given}`);
}

function parseVersion(text: string): bigint[] | null {
  const [whole, major, minor = '0', patch = '0', early, build] = (text.length < 1000 && VERSION.exec(text)) || [];
  const [earlyIds, buildIds] = [early?.split('.') ?? [], build?.split('.') ?? []];
  if (!whole || [...earlyIds, ...buildIds].includes('') || earlyIds.some((id) => /^0\d+$/.test(id))) return null;
  return [major!, minor, patch].map(BigInt);
}

function parseNumber(text: string): bigint[] | null {
  const number = toInt64(text);
  return number === null ? null : [number];
}

function compare(a: bigint[], b: bigint[]): number {
  const at = a.findIndex((part, position) => part !== b[position]);
  return at < 0 ? 0 : a[at] < b[at] ? -1 : 1;
}

function comparing(expression: Expression, signs: number[][]): ValueTest {
  const { op, values, type } = expression;
  if (values.length !== signs.length)
    return misused(expression, signs.length === 1 ? 'contain exactly one element' : 'contain exactly two elements');
  if (type !== '' && type !== 'version')
    return failing(
      `invalid expression, 'type' field only accepts "version" value for Op ${quote(op)} (have ${quote(type)})`,
    );
  const [parse, noun] = type === 'version' ? [parseVersion, 'version'] : [parseNumber, 'number'];
  const bounds = values.map(parse);
  return (value) => {
    const found = parse(value);
    if (!found) throw new RuleError(`not a ${noun} ${quote(value)}`);
    if (bounds.includes(null)) {
      const spelled = `{op: ${quote(op)}, value: [${values.map(quote).join(' ')}]}`;
      throw new RuleError(`not a ${noun} ${quote(values[bounds.indexOf(null)])} in ${spelled}`);
    }
    if (type === '' && bounds.length === 2 && compare(bounds[0]!, bounds[1]!) >= 0)
      throw new RuleError(
        `invalid expression, value[0] must be less than Value[1] for Op ${quote(op)} (have [${values.join(' ')}])`,
      );
    return signs.every((allowed, at) => allowed.includes(compare(found, bounds[at]!)));
  };
}

function matching({ op, values }: Expression): ValueTest {
  try {
    const patterns = values.map((value) => RE2JS.compile(value));
    return (value) => patterns.some((pattern) => pattern.test(value));
  } catch {
    // The misspelling is NFD's.
    return failing(
      `invalid expressiom, 'value' field must only contain valid regexps for Op ${quote(op)} (have [${values.join(' ')}])`,
    );
  }
}

/** Most nodes of a cluster have the same few values. */
function remembering(test: ValueTest): ValueTest {
  const known = new Map<string, boolean>();
  return (value) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    return known.get(value) ?? known.set(value, test(value)).get(value)!;
  };
}

function compileValueTest(expression: Expression): ValueTest | null {
  const { op, values } = expression;
  if (COMPARISONS.has(op)) return remembering(comparing(expression, COMPARISONS.get(op)!));
  if (op === 'IsTrue' || op === 'IsFalse') {
    const wanted = String(op === 'IsTrue');
    return values.length > 0 ? misused(expression, 'be empty') : (value) => value === wanted;
  }
  if (op !== 'In' && op !== 'NotIn' && op !== 'InRegexp') return null;
  if (values.length === 0) return misused(expression, 'be non-empty');
  const among = new Set(values);
  return op === 'InRegexp' ? remembering(matching(expression)) : (value) => among.has(value) === (op === 'In');
}

/** The test throws `RuleError`. As in NFD, most mistakes show only on an element that has a value. */
export function compileExpression(expression: Expression): Test {
  const { op, values } = expression;
  if (op === '' || op === 'Exists' || op === 'DoesNotExist') {
    if (values.length > 0) return misused(expression, 'be empty');
    return op === '' ? () => true : op === 'Exists' ? (found) => found !== undefined : (found) => found === undefined;
  }
  const test = compileValueTest(expression);
  return test ? (found) => typeof found === 'string' && test(found) : failing(`invalid Op ${quote(op)}`);
}
