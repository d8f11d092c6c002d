const MOST_REMEMBERED = 32;

/** The latest few JSON lists that stood between two keys. */
class RepeatedList {
  private readonly recent: { text: string; list: unknown }[] = [];

  constructor(
    private readonly key: string,
    private readonly nextKey: string,
  ) {}

  find(header: string, from: number): { start: number; end: number; list: unknown } {
    // A quote inside a JSON string is escaped, so a match can only be a key.
    const start = header.indexOf(this.key, from) + this.key.length;
    let known = this.recent.find(({ text }) => header.slice(start, start + text.length) === text);
    if (!known) {
      const text = header.slice(start, header.indexOf(this.nextKey, start));
      this.recent.unshift((known = { text, list: JSON.parse(text) }));
      this.recent.splice(MOST_REMEMBERED);
    }
    return { start, end: start + known.text.length, list: known.list };
  }
}

/**
 * Parses the headers of many packed decisions. Those of one pipeline keep repeating a few lists of hosts and steps,
 * which are nearly all of a header, so each list is parsed once and then shared: it must not be changed.
 */
export class HeaderReader {
  private readonly hosts = new RepeatedList('"hosts":', ',"offered":');
  private readonly steps = new RepeatedList('"steps":', ',"stepsNotRun":');

  readonly parse = (text: string): unknown => {
    const hosts = this.hosts.find(text, 0);
    const steps = this.steps.find(text, hosts.end);
    const header = JSON.parse(
      `${text.slice(0, hosts.start)}0${text.slice(hosts.end, steps.start)}0${text.slice(steps.end)}`,
    );
    header.hosts = hosts.list;
    header.steps = steps.list;
    return header;
  };
}
