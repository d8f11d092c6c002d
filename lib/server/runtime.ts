import type { RetentionPolicy } from '../archive/retention';
import type { Db } from '../archive/tables';
import type { Backtests } from './backtest/Backtests';
import type { Ingest } from './worker/Ingest';

/** What a running server shares with its pages and routes. */
export interface Runtime extends RetentionPolicy {
  version: string;
  demo: boolean;
  /** False while the files given at the start are being archived. */
  ready: boolean;
  /** Read-only. Writes go through `ingest`. */
  db: Db;
  ingest: Ingest;
  backtests: Backtests;
}

// Next bundles its own copy of this module, so a module variable would not be shared with the command line.
const shared = globalThis as { whyhereRuntime?: Runtime };

export function setRuntime(runtime: Runtime): void {
  shared.whyhereRuntime = runtime;
}

export function getRuntime(): Runtime {
  if (!shared.whyhereRuntime)
    throw new Error('The pages need the whyhere server: run `whyhere serve`, not `next start`.');
  return shared.whyhereRuntime;
}
