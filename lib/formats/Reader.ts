import { isObject } from '../decision/HostColumns';
import { InvalidRecord } from '../decision/InvalidRecord';
import type { Decision } from '../decision/model';
import { subjectLabel } from '../explain/labels';
import { isOfType } from '../kube/resource';
import type { Document } from './documents/Unwrapper';
import { FORMATS } from './index';
import { looksExported, readExportedDecision } from './whyhere/readExportedDecision';

export interface ReadingNotes {
  skipped: { kind: string; count: number }[];
  /** The first few. `warningCount` counts them all. */
  warnings: string[];
  warningCount: number;
}

const MOST_NOTES = 50;
const LONGEST_NOTE = 500;

/** Hands each document of one input to its format, and keeps count of what gave no decision. */
export class Reader {
  private readonly skipped = new Map<string, number>();
  private readonly warnings: string[] = [];
  private warningCount = 0;
  private documentCount = 0;

  *read(document: Document): Generator<Decision> {
    this.documentCount++;
    try {
      for (const decision of this.dispatch(document)) {
        if (decision.error?.kind === 'invalid-record') {
          this.warn(`${subjectLabel(decision)}, ${decision.requestId ?? decision.id}: ${decision.error.message}`);
        }
        yield decision;
      }
    } catch (error) {
      if (!(error instanceof InvalidRecord)) throw error;
      this.warn(`record ${this.documentCount} was left out: ${error.message}`);
    }
  }

  warn(message: string): void {
    if (this.warningCount++ < MOST_NOTES) this.warnings.push(message.slice(0, LONGEST_NOTE));
  }

  notes(): ReadingNotes {
    const skipped = [...this.skipped].map(([kind, count]) => ({ kind, count }));
    return { skipped, warnings: this.warnings, warningCount: this.warningCount };
  }

  private dispatch({ value, exported }: Document): Iterable<Decision> {
    if (exported || looksExported(value)) return [readExportedDecision(value)];
    if (isObject(value)) {
      const format = FORMATS.find(({ resources }) => resources.some((type) => isOfType(value, type)));
      if (format) return format.read(value, this);
    }
    const named = isObject(value) && typeof value.kind === 'string' ? value.kind.slice(0, 63) : 'without a kind';
    const kind = this.skipped.has(named) || this.skipped.size < MOST_NOTES ? named : 'of other kinds';
    this.skipped.set(kind, (this.skipped.get(kind) ?? 0) + 1);
    return [];
  }
}
