import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { clientSettings } from './postgres';

const BEAT_MS = 1000;
/** The server ends a session that is silent for this long, and with it its lock. That frees a frozen replica's. */
const SILENCE_MS = 10_000;

/** After the database was away, the replica that led gets to the lock first: it has the changes that are not stored yet. */
const HEAD_START_MS = 3000;
const TRY_LOCK = "select pg_try_advisory_lock(hashtextextended(current_schema() || ' ' || $1, 0)) as held";

/** Says once a beat whether this process holds the advisory lock, or null while the database does not answer. */
async function* pollLock(url: string, name: string): AsyncGenerator<boolean | null> {
  for (;;) {
    const client = new pg.Client({ ...clientSettings(url), query_timeout: SILENCE_MS }).on('error', () => {});
    try {
      await client.connect();
      await client.query(`set idle_session_timeout = ${SILENCE_MS}`);
      // Asking again for a lock that is held succeeds, so the same question is the heartbeat.
      for (;;) yield (await client.query<{ held: boolean }>(TRY_LOCK, [name])).rows[0].held;
    } catch {
      // The status reports a database that is away. Here it only means trying again.
    } finally {
      await client.end();
    }
    yield null;
  }
}

/** Runs `work` from when this process gets the lock for `name` until another has it, or `signal` aborts. */
export async function whileLeading(
  url: string,
  name: string,
  work: (signal: AbortSignal) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  let term: { stop: AbortController; ended: Promise<unknown> } | undefined;
  const begin = (): typeof term => {
    const stop = new AbortController();
    // Work that fails is begun again at the next beat.
    const ended = work(stop.signal).catch(() => (stop.abort(), (term = undefined)));
    return { stop, ended };
  };
  const end = async (): Promise<void> => {
    term?.stop.abort();
    await term?.ended;
    term = undefined;
  };
  for await (const held of pollLock(url, name)) {
    if (held) term ??= begin();
    else if (held === false) await end();
    await sleep(held === null && !term ? HEAD_START_MS : BEAT_MS, undefined, { signal }).catch(() => {});
    if (signal.aborted) return end();
  }
}
