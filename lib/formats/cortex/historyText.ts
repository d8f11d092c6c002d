export interface NameList {
  names: string[];
  /** Cortex names ten hosts, and only counts the rest. */
  unnamed: number;
}

export interface HistoryText {
  failure: string | null;
  funnel: { offered: number; removals: (NameList & { step: string })[]; remaining: NameList } | null;
  /** What Cortex says about the weighers, where its estimate of their multipliers succeeded. */
  estimates: string[];
}

function readList(text: string): NameList {
  const cut = / \(and (\d+) more\)$/.exec(text);
  const names = text.slice(0, cut?.index);
  return { names: names === '' ? [] : names.split(', '), unnamed: Number(cut?.[1] ?? 0) };
}

export function sizeOf({ names, unnamed }: NameList): number {
  return names.length + unnamed;
}

export function readHistoryText(text: string): HistoryText {
  const [main, weighing = ''] = text.trim().split(/^Weighing impact on top-.*$/m);
  // The other lines are a fallback, which credits "initial weight bias" even where the bias is against the host.
  const estimates =
    weighing.match(/^ *(Without .*|.* because of .*|.* opposed this ranking .*)$/gm)?.map((line) => line.trim()) ?? [];
  return { failure: /^Pipeline run failed: ([^]*?)\.?$/.exec(main)?.[1] ?? null, funnel: readFunnel(main), estimates };
}

/** Null unless the counts add up, which they would not if a host's name held a comma. */
function readFunnel(text: string): HistoryText['funnel'] {
  const start = /^Started with (\d+) host/.exec(text);
  const end = /^(\d+) hosts? remaining \((.*)\)$/m.exec(text);
  if (!start || !end) return null;
  const removals = [...text.matchAll(/^(.+?) filtered out (.+)$/gm)].map(([, step, list]) => ({
    step,
    ...readList(list),
  }));
  const remaining = readList(end[2]);
  const offered = Number(start[1]);
  const accounted = [...removals, remaining].reduce((sum, list) => sum + sizeOf(list), 0);
  return accounted === offered && sizeOf(remaining) === Number(end[1]) ? { offered, removals, remaining } : null;
}
