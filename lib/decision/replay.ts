import * as z from 'zod';
import { timeSchema } from './time';

const host = z.string();

/** As it is exported. Inside a decision, a host is a position and not a name. */
export const replaySchema = z.object({
  stateAt: timeSchema.nullable().describe('The time of the cluster state that it used.'),
  basis: z.string().describe('How that state was obtained.'),
  agreement: z.enum(['agrees', 'differs', 'unrecorded']).describe("With the scheduler's own result."),
  comparison: z.string(),
  causes: z.array(z.string()).describe('The likely causes of a difference.'),
  message: z.string().nullable().describe("The scheduler's own words."),
  blockers: z
    .array(z.object({ step: z.int().min(0), text: z.string(), hosts: z.array(host) }))
    .describe('Everything that rules a host out, not only the first. Steps count from 0.'),
  nearest: z.array(host).describe('Where no host fits, those with the least in the way.'),
  fixes: z
    .array(z.object({ changes: z.array(z.string()), hosts: z.array(host) }))
    .describe('Changes that together let it fit these hosts. Each was replayed.'),
});

/** What a replay knows beyond the scheduler's own report. */
export interface Replay<Host = number> extends Omit<z.output<typeof replaySchema>, 'blockers' | 'nearest' | 'fixes'> {
  blockers: { step: number; text: string; hosts: Host[] }[];
  nearest: Host[];
  fixes: { changes: string[]; hosts: Host[] }[];
}

export function withHosts<From, To>(replay: Replay<From>, convert: (host: From) => To): Replay<To> {
  return {
    ...replay,
    blockers: replay.blockers.map(({ step, text, hosts }) => ({ step, text, hosts: hosts.map(convert) })),
    nearest: replay.nearest.map(convert),
    fixes: replay.fixes.map(({ changes, hosts }) => ({ changes, hosts: hosts.map(convert) })),
  };
}
