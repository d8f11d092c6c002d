import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { clientSettings } from './postgres';

const BEAT_MS = 1000;
/** The server ends a session that is silent for this long, and with it its lock. That frees a frozen replica's. */
const SILENCE_MS = 10_000;

/**
 * Runs `work` whenever this process holds the advisory lock for `name`, until `signal` aborts. The signal given to
 * `work` aborts when the lock may have been lost.
 */
export async function whileLeading(
  url: string,
  name: string,
  work: (signal: AbortSignal) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const beat = (until: AbortSignal): Promise<boolean> => sleep(BEAT_MS, true, { signal: until }).catch(() => false);
  do {
    const client = new pg.Client({ ...clientSettings(url), query_timeout: SILENCE_MS });
    const term = new AbortController();
    const end = (): void => term.abort();
    signal.addEventListener('abort', end);
    client.on('error', end);
    let working: Promise<void> | undefined;
    try {
      await client.connect();
      await client.query(`set idle_session_timeout = ${SILENCE_MS}`);
      do {
        // Asking again for a lock that is held succeeds, so the same question is the heartbeat.
        const lock = "select pg_try_advisory_lock(hashtextextended(current_schema() || ' ' || $1, 0)) as held";
        const { rows } = await client.query<{ held: boolean }>(lock, [name]);
        if (rows[0].held) working ??= work(term.signal).catch(end);
      } while (!signal.aborted && (await beat(term.signal)));
    } catch {
      // The status reports a database that is away. Here it only means trying again.
    }
    end();
    signal.removeEventListener('abort', end);
    await working;
    await client.end();
  } while (await beat(signal));
}
