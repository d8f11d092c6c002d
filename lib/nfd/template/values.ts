import { Unsupported } from '../model';

/** Whole numbers are bigints, so that they wrap as Go's do. */
export type Value = string | bigint | boolean | null | readonly Value[] | ReadonlyMap<string, Value>;

/** What Go's template engine would refuse too. */
export class TemplateError extends Error {}

/** A map whose missing entries read as `zero`. Any other map holds text. */
export class Level extends Map<string, Value> {
  constructor(readonly zero: () => Value) {
    super();
  }

  ensure(key: string): Value {
    return this.get(key) ?? this.set(key, this.zero()).get(key)!;
  }
}

export const LONGEST_TEXT = 2 ** 18;

export function checkLength(length: number): void {
  if (length > LONGEST_TEXT) throw new Unsupported('it makes more than the 256 KiB of text that whyhere allows');
}

export function isList(value: Value): value is readonly Value[] {
  return Array.isArray(value);
}

export function isMap(value: Value): value is ReadonlyMap<string, Value> {
  return value instanceof Map;
}

export function entriesOf(map: ReadonlyMap<string, Value>): [string, Value][] {
  return [...map].sort(([a], [b]) => (a < b ? -1 : 1));
}

export function isTrue(value: Value): boolean {
  return isList(value) ? value.length > 0 : isMap(value) ? value.size > 0 : Boolean(value);
}

/** Stops as soon as it is too long, as a list can hold another many times over. */
export function joinText<Item>(
  items: readonly Item[],
  toText: (item: Item, at: number) => string,
  separator = '',
): string {
  let text = '';
  items.forEach((item, at) => checkLength((text += (at > 0 ? separator : '') + toText(item, at)).length));
  return text;
}

/** Go's %v. */
export function show(value: Value): string {
  if (isList(value)) return `[${joinText(value, show, ' ')}]`;
  if (isMap(value)) return `map[${joinText(entriesOf(value), ([key, each]) => `${key}:${show(each)}`, ' ')}]`;
  return value === null ? '<nil>' : String(value);
}

/** Go cuts and cases text by other rules than JavaScript does, outside ASCII. */
export function ascii(text: string): string {
  if (/[^\t\n\r -~]/.test(text)) throw new Unsupported('whyhere cuts, cases and quotes only ASCII text');
  return text;
}
