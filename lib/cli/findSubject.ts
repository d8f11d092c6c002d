import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { streamDecisions } from '../archive/list';
import { openForReading } from '../archive/open';
import { ApiClient } from '../cluster/ApiClient';
import { hasStatus } from '../cluster/ApiError';
import { describeFault } from '../cluster/faults';
import { listPages } from '../cluster/listPages';
import type { Decision } from '../decision/model';
import { FORMATS } from '../formats';
import { Reader } from '../formats/Reader';
import type { KubeObject } from '../kube/resource';
import type { Collection } from './Collection';
import { chooseCluster, locateArchive } from './locations';
import { warn, warnOfWarnings } from './terminal';

class ClusterFault extends Error {}

/** Gives the resources that may be about the subject. Returns the cluster's name, or null if there is no cluster. */
export async function findInCluster(
  subject: string,
  command: Command,
  take: (resource: KubeObject) => void,
): Promise<string | null> {
  const choice = await chooseCluster(command);
  if (!choice) return null;
  const client = await ApiClient.connect(choice);
  const types = FORMATS.flatMap((format) =>
    format.resources.map((type) => ({ type, name: format.nameOfSubject?.(subject) })),
  );
  const faults: unknown[] = [];
  for (const { type, name } of types) {
    const fieldSelector = name && `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    try {
      for await (const { objects } of listPages(client, type, new AbortController().signal, { fieldSelector }))
        objects.forEach(take);
    } catch (error) {
      const { message, fix } = describeFault(error, type, client.server);
      // A cluster runs one generation of a scheduler, so some kinds are always missing.
      if (!hasStatus(error, 404, 403) || faults.push(error) === types.length)
        throw new ClusterFault(`${message} ${fix}`);
      if (hasStatus(error, 403)) warn(`warning: ${message}`);
    }
  }
  return client.name;
}

/** Reads the archive and the cluster. The archive alone will do while the cluster is away. */
export async function findSubject(subject: string, command: Command, found: Collection): Promise<void> {
  const { database } = command.opts<{ database?: string }>();
  const spellings = new Set([subject, subject.trim().toLowerCase()]);
  const path = locateArchive(database);
  const decisions: Decision[] = [];
  if (existsSync(path)) {
    const db = await openForReading(path);
    for (const spelling of spellings)
      for await (const decision of streamDecisions(db, { subject: spelling })) decisions.unshift(decision);
    await db.destroy();
  }

  const archived = new Set(decisions.map(({ id }) => id));
  const resources: KubeObject[] = [];
  try {
    const cluster = await findInCluster(subject, command, (resource) => resources.push(resource));
    if (cluster === null && !existsSync(path))
      throw new ClusterFault(`There is no archive at ${path}, and no cluster to ask.`);
    const reader = new Reader();
    for (const value of resources) {
      for (const decision of reader.read({ value, exported: false })) {
        if (spellings.has(decision.subject.id) && !archived.has(decision.id)) decisions.push({ ...decision, cluster });
      }
    }
    warnOfWarnings(cluster ?? '', reader.notes());
  } catch (error) {
    if (!(error instanceof ClusterFault) || decisions.length === 0) throw error;
    warn(`warning: showing the archive only, which may be out of date. ${error.message}`);
  }
  for (const decision of decisions) found.add(decision);
}
