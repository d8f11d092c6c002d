import { LIMITS } from '../../decision/limits';
import { KLOG_LINE, readKlogLine } from '../kube/klog';
import type { Document } from './Unwrapper';

/** `kubectl logs` puts `[pod/name/container]` and a timestamp before each line, when asked to. */
const LOG_LINE =
  /^\ufeff?(?:\[[^\]\n]{1,400}\] )?(?:\d{4}-\d\d-\d\dT\S{8,30} )?\s*\{(?=[^{\n]{0,400}"(?:level|caller)"\s*:)[^{\n]{0,400}"msg"\s*:/m;

export function holdsLogLine(text: string): boolean {
  return LOG_LINE.test(text) || KLOG_LINE.test(text);
}

/** Null for a blank line. A line that is not JSON, or is cut off, has the value undefined. */
export function readLogLine(line: string): Document | null {
  const klog = line.startsWith('{') ? null : readKlogLine(line);
  if (klog) return { value: klog, exported: false };
  const start = line.indexOf('{');
  if (start < 0 && line.trim() === '') return null;
  const stream = line.startsWith('[') ? line.slice(0, line.indexOf(']') + 1) : '';
  try {
    return {
      value: start < 0 ? undefined : JSON.parse(start === 0 ? line : line.slice(start)),
      exported: false,
      size: line.length,
      stream,
    };
  } catch {
    // Logs mix in other programs' lines, and end wherever they were cut.
    return { value: undefined, exported: false };
  }
}

/** Cuts a log into lines. Unlike other input, no line can make it fail. */
export class LogSplitter {
  private unfinished = '';

  *push(chunk: string): Generator<Document> {
    const lines = chunk.split(chunk.includes('\r') ? /[\r\n]/ : '\n');
    lines[0] = this.unfinished.length > LIMITS.uploadBytes ? '?' : this.unfinished + lines[0];
    this.unfinished = lines.pop()!;
    for (const line of lines) {
      const document = readLogLine(line);
      if (document) yield document;
    }
  }

  end(): Iterable<Document> {
    return this.push('\n');
  }
}
