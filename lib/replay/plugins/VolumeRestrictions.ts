import { claimsOf, notFound } from '../claims';
import { firstOfAll, groupBy, moving, namePods, type Attempt, type Blocker, type Check, type Plugin } from '../plugin';

const IN_USE =
  'node(s) unavailable due to PersistentVolumeClaim with ReadWriteOncePod access mode already in-use by another pod';

function diskChecks({ pod, cluster }: Attempt): Check[] {
  return pod.disks.map(({ name, shareable }) => {
    const users = groupBy(cluster.occupants.withDisks, ({ disks, nodeName }) =>
      disks.some((disk) => disk.name === name && !(disk.shareable && shareable)) ? nodeName : null,
    );
    return (node) => {
      const pods = users.get(node.name);
      if (!pods) return null;
      return {
        reason: 'node(s) had no available disk',
        text: `the ${name} is mounted by ${namePods(pods)}`,
        ...moving(pods),
      };
    };
  });
}

export const VolumeRestrictions: Plugin = {
  name: 'VolumeRestrictions',
  filter: {
    description:
      'Rejects a Pod whose claim is missing, and nodes where another Pod has sole use of one of its volumes.',
    prepare(attempt) {
      const claims = claimsOf(attempt).filter(({ ephemeral }) => !ephemeral);
      const missing = claims.find(({ claim }) => !claim);
      if (missing) return { refusal: notFound('persistentvolumeclaim', missing.name) };
      const taken = claims.flatMap(({ name, claim }): Blocker[] => {
        const users = [...attempt.cluster.occupants.usingClaim.get(claim!.key)];
        if (!claim!.accessModes.includes('ReadWriteOncePod') || users.length === 0) return [];
        return [
          {
            reason: IN_USE,
            text: `the ReadWriteOncePod claim ${name} is used by ${namePods(users)}`,
            ...moving(users),
          },
        ];
      });
      const checks = [...diskChecks(attempt), ...taken.map((blocker) => () => blocker)];
      return checks.length > 0 ? firstOfAll(checks) : null;
    },
  },
};
