import { groupPath, type ResourceType } from '../kube/resource';
import type { ApiClient } from './ApiClient';

/** The kinds of one API group. Empty if the server does not serve it, or cannot be asked. */
export async function listServedKinds(
  client: ApiClient,
  group: Pick<ResourceType, 'group' | 'version'>,
  signal: AbortSignal,
): Promise<ResourceType[]> {
  const discovery = await client
    .json<{ resources?: { name: string; kind: string }[] }>({ path: groupPath(group), signal })
    .catch(() => null);
  return (discovery?.resources ?? []).flatMap(({ name, kind }) =>
    name.includes('/') ? [] : { ...group, plural: name, kind },
  );
}
