import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { streamDecisions } from '../archive/list';
import { openForReading } from '../archive/open';
import { ApiClient } from '../cluster/ApiClient';
import { hasStatus } from '../cluster/ApiError';
import { diagnose, type Fault } from '../cluster/faults';
import { listPages } from '../cluster/listPages';
import type { Decision } from '../decision/model';
import { FORMATS } from '../formats';
import { Dump } from '../formats/kube/Dump';
import { Cluster } from '../replay/Cluster';
import type { Profiles } from '../replay/profile';
import { fetchState } from './fetchState';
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
  dump?: Dump,
): Promise<string | null> {
  const choice = await chooseCluster(command);
  if (!choice) return null;
  const client = await ApiClient.connect(choice);
  const { signal } = new AbortController();
  const faults: Fault[] = [];
  let answered = false;
  for (const { resources, namesOfSubject } of FORMATS) {
    const selectors = namesOfSubject?.(subject.trim().toLowerCase()).map(
      (name) => `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`,
    );
    for (const type of resources) {
      try {
        for (const fieldSelector of selectors ?? [undefined]) {
          for await (const { objects } of listPages(client, type, signal, { fieldSelector })) objects.forEach(take);
        }
        answered = true;
      } catch (error) {
        const fault = await diagnose(error, type, client, signal);
        // A cluster runs one generation of a scheduler, so some kinds are always missing.
        if (!hasStatus(error, 404, 403)) throw new ClusterFault(`${fault.message} ${fault.fix}`);
        faults.push(fault);
      }
    }
  }
  if (dump && subject.includes('/')) {
    const unread = await fetchState(client, subject.trim().toLowerCase(), dump, take);
    if (unread) faults.push(unread);
    else answered = true;
  }
  const forbidden = faults.filter(({ state }) => state === 'forbidden');
  if (!answered) throw new ClusterFault(`${(forbidden[0] ?? faults[0]).message} ${(forbidden[0] ?? faults[0]).fix}`);
  for (const { message } of forbidden) warn(`warning: ${message}`);
  return client.name;
}

/** Reads the archive and the cluster. The archive alone will do while the cluster is away. */
export async function findSubject(
  subject: string,
  command: Command,
  found: Collection,
  profiles: Profiles,
): Promise<void> {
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

  const archived = new Set(decisions.flatMap(({ id, aliases }) => [id, ...aliases]));
  const resources: KubeObject[] = [];
  try {
    const dump = new Dump(new Cluster('live'));
    profiles.forEach((profile, name) => dump.profiles.set(name, profile));
    const cluster = await findInCluster(subject, command, (resource) => resources.push(resource), dump);
    if (cluster === null && !existsSync(path))
      throw new ClusterFault(`There is no archive at ${path}, and no cluster to ask.`);
    const reader = new Reader(dump);
    const read = resources.flatMap((value) => [...reader.read({ value, exported: false })]);
    for (const decision of [...read, ...reader.explainPods((id) => spellings.has(id), Date.now())]) {
      if (spellings.has(decision.subject.id) && !archived.has(decision.id)) decisions.push({ ...decision, cluster });
    }
    found.pipelines.push(...reader.pipelines);
    warnOfWarnings(cluster ?? '', reader.notes());
  } catch (error) {
    if (!(error instanceof ClusterFault) || decisions.length === 0) throw error;
    warn(`warning: showing the archive only, which may be out of date. ${error.message}`);
  }
  for (const decision of decisions) found.add(decision);
}
