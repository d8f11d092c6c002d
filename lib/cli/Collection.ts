import type { Decision } from '../decision/model';
import { Spool } from '../server/input/Spool';

/** The decisions to explain, in the order first met. A record that comes again replaces its earlier copy. */
export class Collection implements Iterable<Decision> {
  private readonly spool = new Spool(100 * 2 ** 20);
  private readonly positions = new Map<string, number>();

  get size(): number {
    return this.positions.size;
  }

  add(decision: Decision): void {
    if (decision.error?.kind === 'invalid-record' && this.positions.has(decision.id)) return;
    this.positions.set(decision.id, this.spool.length);
    this.spool.add(decision);
  }

  *[Symbol.iterator](): Generator<Decision> {
    for (const position of this.positions.values()) yield this.spool.get(position);
  }
}
