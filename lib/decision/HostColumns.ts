import { z } from 'zod';
import { compareUtf8 } from './hosts';
import { InvalidRecord } from './InvalidRecord';
import { LIMITS } from './limits';
import { Mark } from './model';

export type HostMap = Record<string, unknown>;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Not `z.record`, which is slow and drops a host named `__proto__`. Values are checked while the columns are filled. */
export const hostMapSchema = z.custom<HostMap>(isObject, 'expected a map from host names to values');

export interface Column {
  values: Float64Array;
  /** `Scored` for the hosts that the map lists. */
  marks: Uint8Array;
}

/** Turns a record's maps from host to number into columns over one sorted host list. */
export class HostColumns {
  readonly hosts: string[];
  private positions: Map<string, number> | undefined;

  constructor(names: string[]) {
    this.hosts = names.sort(compareUtf8);
  }

  positionOf(host: string, where: string): number {
    this.positions ??= new Map(this.hosts.map((name, position) => [name, position]));
    const position = this.positions.get(host);
    if (position === undefined) throw new InvalidRecord(`${where} lists host "${host}", which is not in the input`);
    return position;
  }

  read(map: HostMap, where: string, { absent = 0, nullable = false } = {}): Column {
    const { hosts } = this;
    const values = new Float64Array(hosts.length);
    const marks = new Uint8Array(hosts.length);
    if (absent !== 0) values.fill(absent);
    // Maps usually come sorted, so the next host is tried before any look-up.
    let position = -1;
    for (const host of Object.keys(map)) {
      position = hosts[position + 1] === host ? position + 1 : this.positionOf(host, where);
      const value = map[host];
      if (typeof value === 'number' && Math.abs(value) <= LIMITS.score) values[position] = value;
      else if (value === null && nullable) values[position] = NaN;
      else throw new InvalidRecord(`${where} gives host "${host}" ${describeNonScore(value)}`);
      marks[position] = Mark.Scored;
    }
    return { values, marks };
  }
}

function describeNonScore(value: unknown): string {
  if (typeof value === 'number') return `the score ${value}, which is not within ±${LIMITS.score}`;
  if (typeof value === 'string') return `the text "${value.slice(0, 40)}" where a number belongs`;
  return `${isObject(value) ? 'a map' : Array.isArray(value) ? 'a list' : String(value)} where a number belongs`;
}
