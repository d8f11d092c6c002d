import { ZONE_LABEL } from '../../kube/objects';
import { claimsOf, notFound } from '../claims';
import { firstOfAll, type Check, type Plugin } from '../plugin';

const REGION_LABEL = 'topology.kubernetes.io/region';
/** Each label, with the one that stands in for it on a node. */
const LABELS = new Map([
  ['failure-domain.beta.kubernetes.io/zone', ZONE_LABEL],
  ['failure-domain.beta.kubernetes.io/region', REGION_LABEL],
  [ZONE_LABEL, ZONE_LABEL],
  [REGION_LABEL, REGION_LABEL],
]);
const KEYS = [...LABELS.keys()];

export const VolumeZone: Plugin = {
  name: 'VolumeZone',
  filter: {
    description: "Rejects nodes outside the zone or region that a bound volume's labels name.",
    prepare(attempt) {
      const bound = claimsOf(attempt).filter(({ claim, ephemeral }) => claim?.volumeName && !ephemeral);
      if (bound.length === 0 || !attempt.needs('PersistentVolume', "where the Pod's volumes lie is not checked"))
        return null;
      const lost = bound.find(({ volume }) => !volume);
      if (lost) return { refusal: notFound('persistentvolume', lost.claim!.volumeName) };

      const checks = bound.flatMap(({ name, volume }) =>
        KEYS.flatMap((key): Check[] => {
          const places = volume!.labels.get(key)?.split('__');
          if (!places) return [];
          const lies = `the volume of claim ${name} is in ${places.join(' or ')}`;
          const check: Check = ({ labels }) => {
            const place = labels.get(key) ?? labels.get(LABELS.get(key)!);
            // A node without any such label is taken to be in a cluster of one zone.
            if (place === undefined ? !KEYS.some((each) => labels.has(each)) : places.includes(place)) return null;
            const text = `${lies}, and the node ${place === undefined ? `has no label ${key}` : `in ${place}`}`;
            return { reason: 'node(s) had no available volume zone', text };
          };
          return [check];
        }),
      );
      return checks.length > 0 ? firstOfAll(checks) : null;
    },
  },
};
