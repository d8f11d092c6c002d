import { parentPort, workerData } from 'node:worker_threads';
import type { BacktestQuery } from '../../api/filterQuery';
import type { BacktestLine, BacktestProgress } from '../../api/fleet';
import { openForReading } from '../../archive/open';
import { runBacktest } from './runBacktest';

const PROGRESS_EVERY_MS = 200;

const { database, query } = workerData as { database: string; query: BacktestQuery };
const send = (line: BacktestLine): void => parentPort!.postMessage(line);

// It is asked to stop, and not terminated: that could catch the database driver in native code.
const cancelled = new AbortController();
parentPort!.once('message', () => cancelled.abort()).unref();

let reported = 0;
function onProgress(progress: BacktestProgress): void {
  if (Date.now() - reported < PROGRESS_EVERY_MS) return;
  reported = Date.now();
  send({ progress });
}

const db = await openForReading(database);
const result = await runBacktest(db, query, onProgress, cancelled.signal).finally(() => db.destroy());
if (result) send({ result });
