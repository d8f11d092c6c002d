import { RE2JS } from 're2js';
import { toInt64 } from '../../kube/selectors';
import { Unsupported } from '../model';
import { ascii, checkLength, isList, isMap, isTrue, joinText, Level, show, TemplateError, type Value } from './values';

/** A letter for each parameter: s text, n number, b truth, l list, m map and v anything. A * repeats the last. */
type Definition = [parameters: string, work: (...values: never[]) => Value];

const TYPES: Record<string, (value: Value) => boolean> = {
  s: (value) => typeof value === 'string',
  n: (value) => typeof value === 'bigint',
  b: (value) => typeof value === 'boolean',
  l: isList,
  m: isMap,
  v: () => true,
};

function fail(message: string): never {
  throw new TemplateError(message);
}

function unsupported(what: string): never {
  throw new Unsupported(`whyhere does not support ${what}`);
}

const utf8 = (text: string): Uint8Array => new TextEncoder().encode(text);

function equals(a: Value, b: Value): boolean {
  if (typeof a === 'object' || typeof b === 'object') unsupported('comparing lists, maps or nil');
  return typeof a === typeof b ? a === b : fail('incompatible types for comparison');
}

function isLess(a: Value, b: Value): boolean {
  if (typeof a !== typeof b || (typeof a !== 'string' && typeof a !== 'bigint'))
    fail('incompatible types for comparison');
  return typeof a === 'string' ? ascii(a) < ascii(b as string) : a < (b as bigint);
}

function index(item: Value, key: Value): Value {
  if (isMap(item) && typeof key === 'string') return item.get(key) ?? (item instanceof Level ? item.zero() : '');
  if (isList(item) && typeof key === 'bigint')
    return key >= 0 && key < item.length ? item[Number(key)] : fail('index out of range');
  return typeof item === 'string' && typeof key === 'bigint'
    ? unsupported('an index into text')
    : fail("can't index item");
}

function printf(format: string, ...values: Value[]): string {
  const parts = format.split(/(%[-0]?\d{0,3}[^])/);
  const text = joinText(parts, (part, at) => {
    if (at % 2 === 0) return part.includes('%') ? unsupported('a % that ends a format') : part;
    if (part === '%%') return '%';
    const [, flag, width, verb] = /^%([-0]?)(\d*)([^])$/.exec(part)!;
    const value = values.shift() ?? null;
    const fits =
      typeof value !== 'object' &&
      ['v', ...{ string: 'sq', bigint: 'dx', boolean: 't' }[typeof value as 'string']].includes(verb);
    if (!fits || (flag === '0' && String(value).startsWith('-')))
      unsupported(`${part} for ${show(value).slice(0, 40)}`);
    const plain =
      verb === 'q' ? JSON.stringify(ascii(String(value))) : (value as bigint).toString(verb === 'x' ? 16 : 10);
    if (width === '') return plain;
    return flag === '-' ? ascii(plain).padEnd(Number(width)) : ascii(plain).padStart(Number(width), flag || ' ');
  });
  return values.length > 0 ? unsupported('more values than a format has places for') : text;
}

/** Sprig reads "010" as octal in some releases, so only plain decimals are taken. */
function toInteger(value: Value): bigint {
  if (typeof value !== 'string') return typeof value === 'object' ? 0n : BigInt(value);
  if (/^[+-]?(0|[1-9]\d{0,17})$/.test(value)) return BigInt(value);
  return /^[+-]?[\d.]/.test(value) ? unsupported(`reading "${value.slice(0, 40)}" as a number`) : 0n;
}

function arithmetic(parameters: string, combine: (a: bigint, b: bigint) => bigint): Definition {
  return [parameters, (...values: Value[]) => values.map(toInteger).reduce((a, b) => BigInt.asIntN(64, combine(a, b)))];
}

function substr(start: bigint, end: bigint, text: string): string {
  const isOpen = start >= 0 && (end < 0 || end > ascii(text).length);
  const [from, to] = [Math.max(Number(start), 0), isOpen ? text.length : Number(end)];
  return from <= to && to <= text.length ? ascii(text).slice(from, to) : fail('slice bounds out of range');
}

function trimAll(cut: string, text: string): string {
  const [characters, cutSet] = [[...text], new Set(cut)];
  const stays = (character: string): boolean => !cutSet.has(character);
  return characters.slice(characters.findIndex(stays), characters.findLastIndex(stays) + 1).join('');
}

function compile(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern);
  } catch {
    return unsupported(`the invalid pattern ${pattern.slice(0, 40)}`);
  }
}

function regexReplaceAll(pattern: string, text: string, replacement: string): string {
  const matcher = compile(pattern).matcher(text);
  const expand = (reference: string, number?: string): string =>
    number === undefined
      ? unsupported(`${reference} in a replacement`)
      : Number(number) > matcher.groupCount()
        ? ''
        : (matcher.group(Number(number)) ?? '');
  let [result, done, lastEnd] = ['', 0, -1];
  while (matcher.find()) {
    // Go passes over an empty match that touches the one before.
    if (matcher.end() === lastEnd) continue;
    result += text.slice(done, matcher.start());
    result += joinText(replacement.split(/(\$\{?\w*\}?)/), (part, at) =>
      at % 2 === 0 ? part : expand(part, /^\$(?:(\d)|\{(\d)\})$/.exec(part)?.slice(1).find(Boolean)),
    );
    checkLength(result.length);
    done = lastEnd = matcher.end();
  }
  return result + text.slice(done);
}

const present = (values: readonly Value[]): Value[] => values.filter((value) => value !== null);
const toList = (value: Value): Value[] => present(isList(value) ? value : [value]);
const scalars = (list: Value[]): Value[] =>
  list.some((item) => typeof item === 'object') ? unsupported('comparing lists, maps or nil') : list;

/** Go's own, then those of Sprig that give the same result on every run. */
export const FUNCTIONS = new Map<string, Definition>(
  Object.entries<Definition>({
    not: ['v', (value: Value) => !isTrue(value)],
    len: [
      'v',
      (value: Value) =>
        BigInt(
          typeof value === 'string'
            ? utf8(value).length
            : isList(value)
              ? value.length
              : isMap(value)
                ? value.size
                : fail('len of a value without a length'),
        ),
    ],
    index: ['vv*', (...values: Value[]) => values.reduce(index)],
    eq: ['vvv*', (first: Value, ...others: Value[]) => others.some((other) => equals(first, other))],
    ne: ['vv', (a: Value, b: Value) => !equals(a, b)],
    lt: ['vv', isLess],
    gt: ['vv', (a: Value, b: Value) => isLess(b, a)],
    le: ['vv', (a: Value, b: Value) => !isLess(b, a)],
    ge: ['vv', (a: Value, b: Value) => !isLess(a, b)],
    print: [
      'v*',
      (...values: Value[]) =>
        joinText(
          values,
          (value, at) =>
            (at > 0 && typeof value !== 'string' && typeof values[at - 1] !== 'string' ? ' ' : '') + show(value),
        ),
    ],
    println: ['v*', (...values: Value[]) => `${joinText(values, show, ' ')}\n`],
    printf: ['sv*', printf],

    trim: ['s', (text: string) => text.trim()],
    trimAll: ['ss', trimAll],
    trimPrefix: ['ss', (prefix: string, text: string) => (text.startsWith(prefix) ? text.slice(prefix.length) : text)],
    trimSuffix: [
      'ss',
      (suffix: string, text: string) => (text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text),
    ],
    nospace: ['s', (text: string) => ascii(text).replace(/\s/g, '')],
    lower: ['s', (text: string) => ascii(text).toLowerCase()],
    upper: ['s', (text: string) => ascii(text).toUpperCase()],
    substr: ['nns', substr],
    trunc: [
      'ns',
      (count: bigint, text: string) =>
        count < 0 ? ascii(text).slice(Number(count)) : ascii(text).slice(0, Number(count)),
    ],
    replace: [
      'sss',
      (old: string, by: string, text: string) => joinText(old === '' ? ['', ...text, ''] : text.split(old), String, by),
    ],
    contains: ['ss', (part: string, text: string) => text.includes(part)],
    hasPrefix: ['ss', (prefix: string, text: string) => text.startsWith(prefix)],
    hasSuffix: ['ss', (suffix: string, text: string) => text.endsWith(suffix)],
    quote: [
      'v*',
      (...values: Value[]) => joinText(present(values), (value) => JSON.stringify(ascii(show(value))), ' '),
    ],
    cat: ['v*', (...values: Value[]) => joinText(present(values), show, ' ')],
    toString: ['v', show] as Definition,
    regexMatch: ['ss', (pattern: string, text: string) => compile(pattern).test(text)],
    regexFind: [
      'ss',
      (pattern: string, text: string) =>
        [compile(pattern).matcher(text)].map((matcher) => (matcher.find() ? matcher.group() : ''))[0],
    ],
    regexReplaceAll: ['sss', regexReplaceAll],

    default: ['vv*', (fallback: Value, given: Value = null) => (isTrue(given) ? given : fallback)],
    empty: ['v', (value: Value) => !isTrue(value)],
    coalesce: ['v*', (...values: Value[]) => values.find(isTrue) ?? null],
    ternary: ['vvb', (yes: Value, no: Value, condition: boolean) => (condition ? yes : no)],

    list: ['v*', (...values: Value[]) => values],
    first: ['l', (list: Value[]) => list.at(0) ?? null],
    last: ['l', (list: Value[]) => list.at(-1) ?? null],
    rest: ['l', (list: Value[]) => list.slice(1)],
    append: ['lv', (list: Value[], item: Value) => [...list, item]],
    uniq: ['l', (list: Value[]) => [...new Set(scalars(list))]],
    has: ['vl', (item: Value, list: Value[]) => scalars(list).includes(item)],
    sortAlpha: [
      'l',
      (list: Value[]) =>
        present(list)
          .map((item) => ascii(show(item)))
          .sort(),
    ],
    join: ['sv', (separator: string, list: Value) => joinText(toList(list), show, separator)],
    splitList: ['ss', (separator: string, text: string) => (separator === '' ? [...text] : text.split(separator))],

    atoi: [
      's',
      (text: string) => toInt64(text) ?? (/^[+-]?\d+$/.test(text) ? unsupported('a number past 64 bits') : 0n),
    ],
    int: ['v', toInteger],
    int64: ['v', toInteger],
    add1: ['v', (value: Value) => BigInt.asIntN(64, toInteger(value) + 1n)],
    add: arithmetic('vv*', (a, b) => a + b),
    sub: arithmetic('vv', (a, b) => a - b),
    mul: arithmetic('vv*', (a, b) => a * b),
    div: arithmetic('vv', (a, b) => (b === 0n ? fail('integer divide by zero') : a / b)),
    mod: arithmetic('vv', (a, b) => (b === 0n ? fail('integer divide by zero') : a % b)),
    max: arithmetic('vv*', (a, b) => (a > b ? a : b)),
    min: arithmetic('vv*', (a, b) => (a < b ? a : b)),
  }),
);

const sizeOf = (value: Value): number =>
  typeof value === 'string' ? value.length >> 3 : isList(value) ? value.length : 0;

/** `spend` is told of work that grows with the values. */
export function callFunction(name: string, values: Value[], spend: (steps: number) => void): Value {
  const [parameters, work] = FUNCTIONS.get(name)!;
  const letters = parameters.replace('*', '');
  if (letters === parameters ? values.length !== letters.length : values.length < letters.length - 1)
    fail(`wrong number of args for ${name}`);
  if (!values.every((value, at) => TYPES[letters[at] ?? letters.at(-1)](value)))
    fail(`wrong type of value for ${name}`);
  // A pattern is compiled, and then tried at every place.
  if (name.startsWith('regex'))
    spend(100 + (sizeOf(values[0]) + 1) * (sizeOf(values[1]) + 1) ** (name === 'regexReplaceAll' ? 2 : 1));
  if (!['len', 'index', 'first', 'last'].includes(name))
    spend(values.reduce<number>((sum, value) => sum + sizeOf(value), 0));
  const result = work(...(values as never[]));
  if (typeof result === 'string') spend(sizeOf(result));
  return result;
}
