import { setTimeout as sleep } from 'node:timers/promises';
import { isPostgres } from '../../archive/location';
import { readVersion, refuseIfNewer } from '../../archive/migrate';
import type { Db } from '../../archive/tables';
import type { ApiClient } from '../../cluster/ApiClient';
import { ClusterBoard } from './ClusterBoard';
import type { Reporter, WorkerSettings } from './protocol';
import { watchCluster } from './watchCluster';

const EXCHANGE_MS = 1000;

/** Watches each cluster on its own, and on PostgreSQL only while no other replica does. Throws if it must stop. */
export async function watchClusters(
  clients: ApiClient[],
  settings: WorkerSettings,
  db: Db,
  reporter: Reporter,
  signal: AbortSignal,
): Promise<void> {
  const board = new ClusterBoard(
    clients.map(({ name }) => name),
    reporter,
  );
  const watch = (client: ApiClient, until: AbortSignal): Promise<void> =>
    watchCluster(client, settings, db, board.claim(client.name), until).finally(() => board.release(client.name));
  if (!isPostgres(settings.database)) return void (await Promise.all(clients.map((client) => watch(client, signal))));

  const { whileLeading } = await import('../../archive/lease');
  const lead = async (client: ApiClient, until: AbortSignal): Promise<void> => {
    reporter.notify(`${client.name}: this replica watches it now.`, 'info', client.name);
    await watch(client, until);
    if (!signal.aborted) reporter.notify(`${client.name}: another replica has taken it over.`, 'warn', client.name);
  };
  const keepInTouch = async (): Promise<void> => {
    do {
      // A replica that can no longer write must not keep its locks. The status reports any other fault here.
      refuseIfNewer(await readVersion(db).catch(() => 0));
      await board.exchange(db, Date.now()).catch(() => {});
    } while (await sleep(EXCHANGE_MS, true, { signal }).catch(() => false));
  };
  await Promise.all([
    keepInTouch(),
    ...clients.map((client) => whileLeading(settings.database, client.name, (until) => lead(client, until), signal)),
  ]);
}
