import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Server } from '../e2e/support/whyhere';
import { asList, resources, save } from './data';
import { inTurns, ms, percentile, timed, type Figure } from './measure';

/** As often as an open page refreshes. */
const REFRESH_MS = 700;
const UPLOADS = 6;
/** As many as fit in one upload. */
const PER_UPLOAD = 700;

export async function ingest(folder: string): Promise<Figure[]> {
  const all = resources(UPLOADS * PER_UPLOAD, 200, 12);
  const files: string[] = [];
  for (let upload = 0; upload < UPLOADS; upload++) {
    files.push(
      await save(join(folder, `${upload}.json`), asList(Array.from({ length: PER_UPLOAD }, () => all.next().value))),
    );
  }
  const bodies = files.map((file) => readFileSync(file));
  const server = await Server.start(['--no-cluster', '--database', join(folder, 'archive.db')]);
  try {
    const openList = async (): Promise<unknown> =>
      Promise.all([(await fetch(server.url)).text(), server.get('/decisions'), server.get('/counts')]);
    const [idle] = await inTurns(20, openList);

    let busy = true;
    const waits: number[] = [];
    const reading = (async () => {
      for (; busy; await sleep(REFRESH_MS)) waits.push(await timed(openList));
    })();
    const upload = async (): Promise<void> => {
      for (let body = bodies.pop(); body; body = bodies.pop()) {
        const response = await fetch(`${server.url}/api/v1/import`, { method: 'POST', body });
        if (!response.ok) throw new Error(await response.text());
      }
    };
    // Two clients, so that the server is not left waiting while the next body travels.
    const elapsed = await timed(() => Promise.all([upload(), upload()])).finally(() => (busy = false));
    await reading;

    const rate = Math.round((UPLOADS * PER_UPLOAD * 1000) / elapsed);
    return [
      {
        work: 'Ingest at 200×12, while the list is read',
        measured: `list p95 ${ms(percentile(waits, 0.95))}`,
        baseline: `${ms(idle)}, idle`,
        result: `${rate} a second`,
        target: '≥ 400',
        holds: rate >= 400,
      },
    ];
  } finally {
    await server.stop();
  }
}
