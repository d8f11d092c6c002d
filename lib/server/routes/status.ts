import { Gauge, Registry } from 'prom-client';
import type { Status } from '../../api/responses';
import { lastWatched } from '../../archive/coverage';
import { countByOutcome, readStatistics, usedBytes } from '../../archive/statistics';
import { classifyOutcome } from '../../decision/outcome';
import { toIso } from '../../decision/time';
import { HttpProblem } from '../http/problem';
import type { Runtime } from '../runtime';

export async function getStatus({ db, ingest, version, demo, retentionMs, maxBytes }: Runtime): Promise<Status> {
  const { oldest, newest, ...sizes } = await readStatistics(db);
  const iso = (time: number | null): string | null => (time === null ? null : toIso(time));
  const times = { oldest: iso(oldest), newest: iso(newest), lastWatched: iso(await lastWatched(db)) };
  return {
    version,
    now: toIso(Date.now()),
    demo,
    archive: { ...sizes, ...times, retentionMs, maxBytes },
    ...ingest.activity,
  };
}

export async function getHealth(): Promise<object> {
  return { status: 'ok' };
}

/** A cluster that is away does not make the server unready: that is when the archive is needed most. */
export async function getReadiness({ db, ready }: Runtime): Promise<object> {
  if (!ready) throw new HttpProblem(503, 'The files given at the start are still being archived.');
  await usedBytes(db);
  return { status: 'ok' };
}

export async function getMetrics({ db, ingest }: Runtime): Promise<Response> {
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name: `whyhere_${name}`, help, labelNames, registers: [registry] });

  gauge('archive_bytes', 'Space that the archive uses.').set(await usedBytes(db));
  const decisions = gauge('decisions', 'Archived decisions.', ['outcome']);
  for (const { outcome, count } of await countByOutcome(db)) {
    // An import may carry any outcome, and labels must stay few.
    decisions.inc({ outcome: classifyOutcome(outcome) === 'other' ? 'other' : outcome }, count);
  }
  const up = gauge('source_up', 'Whether the source is being watched.', ['cluster', 'resource']);
  const age = gauge('source_sync_age_seconds', 'Time since the source was last in sync.', ['cluster', 'resource']);
  for (const { cluster, resource, state, lastSync } of ingest.activity.sources) {
    up.set({ cluster, resource }, Number(state === 'live'));
    if (lastSync !== null) age.set({ cluster, resource }, (Date.now() - Date.parse(lastSync)) / 1000);
  }
  return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
}
