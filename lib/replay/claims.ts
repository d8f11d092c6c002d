import type { Claim, StorageClass, Volume } from '../kube/objects';
import type { Attempt, Blocker } from './plugin';

export interface UsedClaim {
  name: string;
  ephemeral: boolean;
  claim: Claim | undefined;
  volume: Volume | undefined;
  storageClass: StorageClass | undefined;
}

export function notFound(kind: 'persistentvolumeclaim' | 'persistentvolume', name: string): Blocker {
  const text = `the ${kind === 'persistentvolume' ? 'volume' : 'claim'} ${name} does not exist`;
  return { reason: `${kind} "${name}" not found`, text };
}

/** The Pod's claims as they were when it was scheduled. None where the claims themselves cannot be known. */
export function claimsOf({ pod, cluster, needs }: Attempt): UsedClaim[] {
  if (pod.claims.length === 0) return [];
  // A dump without claims may be complete, so it is believed unless the Pod's own record shows that they exist.
  const mayBeMissing = pod.nodeName === null && /^$|persistentvolumeclaim "/.test(pod.scheduled?.message ?? '');
  const believed = mayBeMissing && !cluster.unreadable.has('PersistentVolumeClaim');
  const consequence = believed ? "the Pod's claims count as not found" : "the Pod's volumes are not checked";
  if (!needs('PersistentVolumeClaim', consequence) && !believed) return [];

  return pod.claims.map(({ name, ephemeral }) => {
    const claim = cluster.all('PersistentVolumeClaim').get(`${pod.namespace}/${name}`);
    const volume = cluster.all('PersistentVolume').get(claim?.volumeName ?? '');
    const storageClass = cluster.all('StorageClass').get(claim?.className ?? '');
    // A volume that was provisioned for this very placement did not yet tie the Pod to its zone.
    const madeForIt =
      pod.nodeName !== null &&
      claim?.selectedNode === pod.nodeName &&
      storageClass?.waitsForConsumer &&
      (volume?.createdAt ?? Infinity) >= (pod.createdAt ?? Infinity);
    return madeForIt
      ? {
          name,
          ephemeral,
          claim: { ...claim, bound: false, volumeName: '', selectedNode: null },
          volume: undefined,
          storageClass,
        }
      : { name, ephemeral, claim, volume, storageClass };
  });
}
