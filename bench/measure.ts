import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';

export interface Figure {
  work: string;
  measured: string;
  baseline: string;
  result: string;
  target: string;
  holds: boolean;
}

export type Benchmark = (folder: string) => Promise<Figure[]>;

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)];
}

export function median(values: number[]): number {
  return percentile(values, 0.5);
}

export function ms(milliseconds: number): string {
  return milliseconds >= 1000 ? `${(milliseconds / 1000).toFixed(2)} s` : `${Number(milliseconds.toPrecision(3))} ms`;
}

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Medians of the works, run in turns so that a busy moment slows them all alike. An extra first round warms up, unless it is the only one. */
export async function inTurns(rounds: number, ...works: (() => unknown)[]): Promise<number[]> {
  const times = works.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [position, work] of works.entries()) times[position].push(await timed(work));
  }
  return times.map((each) => median(each.slice(-rounds)));
}

export function atMost(work: string, measured: number, baseline: number, baselineName: string, limit: number): Figure {
  const ratio = measured / baseline;
  return {
    work,
    measured: ms(measured),
    baseline: `${ms(baseline)}, ${baselineName}`,
    result: `${ratio.toFixed(2)}×`,
    target: `≤ ${limit}×`,
    holds: ratio <= limit,
  };
}

export async function runProcess(program: string, args: string[]): Promise<void> {
  const [status] = await once(spawn(program, args, { stdio: ['ignore', 'ignore', 'ignore'] }), 'exit');
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} ended with status ${status}`);
}

/** Linux only. `VmRSS` is now, and `VmHWM` the peak so far. */
export function residentMb(pid: number, field: 'VmRSS' | 'VmHWM'): number {
  return (
    (Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024) / 1e6
  );
}

export function within(work: string, measured: number, baseline: string, limitMs: number): Figure {
  return { work, measured: ms(measured), baseline, result: '', target: `≤ ${limitMs} ms`, holds: measured <= limitMs };
}
