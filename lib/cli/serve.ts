import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import { version } from '../../package.json';
import { describeImport } from '../api/describeImport';
import { openForReading } from '../archive/open';
import { Backtests } from '../server/backtest/Backtests';
import { isLoopback } from '../server/http/guards';
import { listen, prepareApp, type Handler } from '../server/http/listen';
import { setRuntime, type Runtime } from '../server/runtime';
import { readProfiles } from '../server/input/readProfiles';
import { Ingest } from '../server/worker/Ingest';
import type { ImportReply, PodChoice, WorkerSettings } from '../server/worker/protocol';
import { UsageError } from './errors';
import { chooseCluster, locateArchive } from './locations';
import { ProgressLine, warn, warnOfWarnings } from './terminal';

interface ServeFlags {
  demo?: boolean;
  demoWithoutCluster?: boolean;
  host: string;
  port: number;
  retention: number;
  maxSize: number;
  auth?: 'none';
  podNamespace?: string[];
  noPods?: boolean;
  schedulerConfig?: string;
  logSelector?: string;
  logNamespace?: string;
  database?: string;
}

/** Small files are archived before the first page is served. Past this, pages answer while the rest is read. */
const HEAD_START_MS = 3000;
const STOP_GRACE_MS = 5000;

export async function serve(files: string[], command: Command): Promise<void> {
  const flags = command.opts<ServeFlags>();
  if (!isLoopback(flags.host) && flags.auth === undefined) {
    throw new UsageError(
      `On ${flags.host}, anyone who can reach the port can read and change the archive. Add --auth none to accept that.`,
    );
  }
  // On a machine with memory to spare, V8 lets garbage grow to four times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=30');
  const cluster = flags.demo ? null : await chooseCluster(command);
  const logs = flags.logSelector === undefined ? null : { selector: flags.logSelector, namespace: flags.logNamespace };
  if (logs && !cluster) throw new UsageError('--log-selector needs a cluster: give --kubeconfig or --in-cluster.');
  if (!logs && flags.logNamespace !== undefined) throw new UsageError('--log-namespace needs --log-selector.');
  const pods = await choosePods(flags, cluster !== null);
  const hasOwnData =
    cluster !== null || files.length > 0 || (flags.database !== undefined && existsSync(flags.database));
  const demo = flags.demo === true || (flags.demoWithoutCluster === true && !hasOwnData);
  const database = demo ? createDemoArchive() : locateArchive(flags.database);
  const settings: WorkerSettings = {
    database,
    cluster,
    logs,
    pods,
    retentionMs: flags.retention,
    maxBytes: flags.maxSize,
  };

  let startServing!: (app: Handler) => void;
  const url = await listen(flags.host, flags.port, new Promise((resolve) => (startServing = resolve))).catch(
    explainListenError,
  );
  if (demo)
    warn(
      'Showing generated demo data from a temporary archive. No cluster is watched, and your own archive is not touched.',
    );
  else warn(`The archive is ${database}.${cluster ? '' : ' No cluster is watched.'}`);

  const ingest = startIngest(settings, files.includes('-'));
  await ingest.run('start');
  const runtime: Runtime = {
    ...settings,
    version,
    demo,
    ready: false,
    ingest,
    backtests: new Backtests(new URL('./backtestWorker.js', import.meta.url), database),
    db: await openForReading(database),
  };
  setRuntime(runtime);

  const loaded = loadAtStart(ingest, files, demo).then(() => void (runtime.ready = true));
  const [app] = await Promise.all([
    prepareApp(fileURLToPath(new URL('..', import.meta.url))),
    demo ? loaded : Promise.race([loaded, sleep(HEAD_START_MS)]),
  ]);
  startServing(app);
  process.stdout.write(`whyhere is at ${url}\n`);
  await loaded;
}

async function choosePods(
  { noPods, podNamespace = [], schedulerConfig }: ServeFlags,
  hasCluster: boolean,
): Promise<PodChoice | null> {
  const namespaces = podNamespace
    .flatMap((list) => list.split(','))
    .map((name) => name.trim().toLowerCase())
    .filter(Boolean);
  if (noPods && namespaces.length > 0) throw new UsageError('Choose one of --no-pods and --pod-namespace.');
  if (schedulerConfig !== undefined && !hasCluster)
    throw new UsageError(
      '--scheduler-config is for a watched cluster. For a dump, give the configuration as one more FILE.',
    );
  const profiles = schedulerConfig === undefined ? [] : await readProfiles(schedulerConfig);
  return noPods ? null : { namespaces, profiles: new Map(profiles.map((profile) => [profile.name, profile])) };
}

function createDemoArchive(): string {
  const folder = mkdtempSync(join(tmpdir(), 'whyhere-demo-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  return join(folder, 'demo.db');
}

function explainListenError(error: NodeJS.ErrnoException): never {
  const advice =
    error.code === 'EADDRINUSE' ? 'The port is taken; choose another with --port.' : 'Check --host and --port.';
  throw new Error(`${error.message}. ${advice}`);
}

function startIngest(settings: WorkerSettings, readsStdin: boolean): Ingest {
  const ingest = new Ingest(new URL('./worker.js', import.meta.url), settings, { readsStdin });
  const progress = new ProgressLine();
  ingest.on('notice', warn);
  ingest.on('activity', ({ importing }) => (importing.length > 0 ? progress.show(importing[0]) : progress.clear()));
  ingest.on('crash', (error) => {
    warn(`Stopping, as nothing more can be archived: ${error.message}`);
    process.exit(1);
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.once(
      signal,
      () => void Promise.race([ingest.run('stop'), sleep(STOP_GRACE_MS)]).finally(() => process.exit(0)),
    );
  }
  return ingest;
}

async function loadAtStart(ingest: Ingest, files: string[], demo: boolean): Promise<void> {
  const report = (reply: ImportReply | { following: string } | null): void => {
    if (!reply) return;
    if ('following' in reply) return warn(`${reply.following}: archiving the log as it comes.`);
    if ('refusal' in reply) throw new Error(`${reply.refusal} Nothing from it was stored.`);
    warnOfWarnings(reply.result.name, reply.result);
    warn(`${reply.result.name}: ${describeImport(reply.result)}`);
  };
  if (demo) report(await ingest.run('importDemo'));
  for (const file of new Set(files)) report(await ingest.run('importFile', file, new Set(files).size > 1));
  report(await ingest.run('finishFiles'));
}
