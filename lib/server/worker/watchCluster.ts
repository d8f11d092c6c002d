import { setTimeout as sleep } from 'node:timers/promises';
import type { SourceStatus } from '../../api/responses';
import { lastWatched, noteWatched, type Span } from '../../archive/coverage';
import { inBatches, storeBatch } from '../../archive/store';
import type { Db } from '../../archive/tables';
import type { ApiClient } from '../../cluster/ApiClient';
import { follow, type Change, type Follower } from '../../cluster/follow';
import { listServedKinds } from '../../cluster/listServedKinds';
import type { Decision } from '../../decision/model';
import { SECOND, toIso } from '../../decision/time';
import { FORMATS } from '../../formats';
import { Reader } from '../../formats/Reader';
import { resourceName, type ResourceType } from '../../kube/resource';
import type { Reporter } from './protocol';

const RESOURCES = FORMATS.flatMap((format) => format.resources);
/** Cortex's other decision records, which the header names so that an empty list is not a mystery. */
const CORTEX_GROUPS = ['cortex.cloud', 'scheduling.cortex'].map((group) => ({ group, version: 'v1alpha1' }));
const CORTEX_KINDS = ['Decision', 'History', 'Pipeline'];
const HOUSEKEEPING_MS = 10 * SECOND;
const WARNINGS_SHOWN = 10;

/** Archives every readable kind of one cluster until `signal` aborts. */
export async function watchCluster(client: ApiClient, db: Db, reporter: Reporter, signal: AbortSignal): Promise<void> {
  const earlier = await lastWatched(db, client.name);
  const sources = RESOURCES.map((type): SourceStatus => ({
    cluster: client.name,
    resource: resourceName(type),
    state: 'connecting',
    message: null,
    fix: null,
    lastSync: earlier === null ? null : toIso(earlier),
    warnings: [],
  }));
  reporter.report({ sources });

  let span: Span | undefined;
  const noteSpan = async (watched = span): Promise<void> => {
    // A write that fails here fails for decisions too, and is reported there.
    if (watched) await noteWatched(db, client.name, watched).catch(() => {});
  };
  const isLive = (): boolean => sources.some(({ state }) => state === 'live');

  const followerFor = (source: SourceStatus): Follower => ({
    async onChanges(changes) {
      const reader = new Reader();
      for (const batch of inBatches(readChanges(reader, changes)))
        await storeBatch(db, batch, { cluster: client.name }, Date.now());
      const fresh = reader.notes().warnings.filter((warning) => !source.warnings.includes(warning));
      for (const warning of fresh) reporter.notify(`${client.name}: ${warning}`);
      source.warnings = [...source.warnings, ...fresh].slice(-WARNINGS_SHOWN);
    },
    onSynced() {
      const now = Date.now();
      if (source.state !== 'live') reporter.notify(`${client.name}: watching ${source.resource}.`);
      if (span) span.to = now;
      else void noteSpan((span = { from: now, to: now }));
      Object.assign(source, { state: 'live', message: null, fix: null, lastSync: toIso(now) });
      reporter.report({ sources });
    },
    onFault(fault) {
      if (source.state !== fault.state) reporter.notify(`${client.name}: ${fault.message} ${fault.fix}`);
      Object.assign(source, fault);
      reporter.report({ sources });
      if (isLive()) return;
      void noteSpan();
      span = undefined;
    },
  });

  async function keepHouse(): Promise<void> {
    while (!signal.aborted) {
      const served = await Promise.all(CORTEX_GROUPS.map((group) => listServedKinds(client, group, signal)));
      reporter.report({
        unreadKinds: served
          .flat()
          .filter(isUnread)
          .map(({ kind, group }) => `${kind} (${group})`),
      });
      await sleep(HOUSEKEEPING_MS, undefined, { signal }).catch(() => {});
      await noteSpan();
    }
  }

  await Promise.all([
    keepHouse(),
    ...RESOURCES.map((type, at) => follow(client, type, followerFor(sources[at]), signal)),
  ]);
}

function isUnread(type: ResourceType): boolean {
  return CORTEX_KINDS.includes(type.kind) && !RESOURCES.some((read) => resourceName(read) === resourceName(type));
}

/** A deleted resource is read too: its last entry may have come and gone between two events. */
function* readChanges(reader: Reader, changes: Change[]): Generator<Decision> {
  for (const { object } of changes) yield* reader.read({ value: object, exported: false });
}
