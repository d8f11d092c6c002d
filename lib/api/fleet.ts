import * as z from 'zod';
import { subjectSchema } from '../decision/exportSchema';
import { counted, formatCount } from '../explain/words';

const count = z.int();
const text = z.string().nullable();

export const hostWinsSchema = z.object({ wins: count, drivers: z.array(z.object({ driver: z.string(), count })) });

export const hostOffersSchema = z.object({
  examined: count.describe('The latest decisions, at most 2,000.'),
  offered: count,
  unknown: count.describe('Decisions that name only some of their hosts, and not this one.'),
  rejected: count,
  rejections: z.array(z.object({ step: z.string(), count })),
});

export const pipelineSchema = z.object({
  name: z.string(),
  description: text,
  decisions: count,
  closeCalls: count.describe('Ties included.'),
  ranked: count.describe('Decisions that have a certainty.'),
  ties: count,
  steps: z.array(
    z.object({
      name: z.string(),
      description: text,
      weight: z.number().nullable().describe('The latest known multiplier.'),
      isFilter: z.boolean(),
      ran: count,
      removes: count,
      promotes: count,
      critical: count,
      undecidable: count,
    }),
  ),
  changes: z
    .array(z.object({ at: text, what: z.string(), source: z.enum(['configuration', 'decisions']) }))
    .describe('Newest first, over the whole archive.'),
});

export const loopsSchema = z.object({
  total: count,
  items: z.array(z.object({ subject: subjectSchema, moves: count, hosts: count, latest: z.string() })),
});

const examples = z.array(
  z.object({ id: z.string(), subject: subjectSchema, requestedAt: text, was: text, wouldBe: text, link: z.string() }),
);
const shifts = z.array(z.object({ host: z.string(), gained: count, lost: count, net: count }));

export const backtestSchema = z.object({
  pipeline: z.string(),
  changes: z.string(),
  examined: count,
  changed: count,
  undecidable: count.describe(
    'Decisions whose answer needs scores that were never recorded. They do not count as changed.',
  ),
  gainers: shifts,
  losers: shifts,
  examples,
  undecidableExamples: examples,
  caveat: z.string(),
});

export const backtestProgressSchema = z.object({ examined: count, total: count });
export const backtestLineSchema = z.union([
  z.object({ progress: backtestProgressSchema }),
  z.object({ result: backtestSchema }),
  z.object({ error: z.string() }),
]);

export type HostWins = z.output<typeof hostWinsSchema>;
export type HostOffers = z.output<typeof hostOffersSchema>;
export type PipelineReport = z.output<typeof pipelineSchema>;
export type Loops = z.output<typeof loopsSchema>;
export type BacktestResult = z.output<typeof backtestSchema>;
export type BacktestProgress = z.output<typeof backtestProgressSchema>;
export type BacktestLine = z.output<typeof backtestLineSchema>;

export function describeBacktest({ changes, examined, changed, undecidable }: BacktestResult): string {
  const unknown = undecidable > 0 ? `, and for ${formatCount(undecidable)} more it cannot be known` : '';
  return `With ${changes}, ${formatCount(changed)} of ${counted(examined, 'decision')} would have had another result${unknown}.`;
}
