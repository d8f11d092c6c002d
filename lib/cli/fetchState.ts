import type { ApiClient } from '../cluster/ApiClient';
import { describeFault, type Fault } from '../cluster/faults';
import { listPages } from '../cluster/listPages';
import { InvalidRecord } from '../decision/InvalidRecord';
import type { Dump } from '../formats/kube/Dump';
import { listQueryOf, PODS, STATE_KINDS } from '../formats/kube/kinds';
import type { KubeObject } from '../kube/resource';

/** Fills the dump with all that a replay of one Pod needs, if there is such a Pod. The Pod itself goes to `take`. */
export async function fetchState(
  client: ApiClient,
  podId: string,
  dump: Dump,
  take: (pod: KubeObject) => void,
): Promise<Fault | null> {
  const { signal } = new AbortController();
  const [namespace, name] = podId.split('/');
  const pods: KubeObject[] = [];
  try {
    const fieldSelector = `metadata.name=${name.replace(/[\\,=]/g, '\\$&')}`;
    for await (const { objects } of listPages(client, { ...PODS, namespace }, signal, { fieldSelector }))
      pods.push(...objects);
  } catch (error) {
    return describeFault(error, PODS, client.server);
  }
  for (const type of pods.length > 0 ? STATE_KINDS : []) {
    try {
      for await (const { objects } of listPages(client, type, signal, listQueryOf(type)))
        objects.forEach((object) => add(dump, object));
    } catch (error) {
      dump.cluster.unreadable.set(type.kind, describeFault(error, type, client.server).state);
    }
  }
  pods.forEach(take);
  return null;
}

function add(dump: Dump, object: KubeObject): void {
  try {
    dump.take(object);
  } catch (error) {
    // The dump has noted it, so the replay will name it.
    if (!(error instanceof InvalidRecord)) throw error;
  }
}
