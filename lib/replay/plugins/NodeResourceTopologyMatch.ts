import type { ZoneRoom } from '../../decision/replay';
import { listOf } from '../../explain/words';
import { describeAmount, formatAmount, resourceLabel, toAmount } from '../../kube/amounts';
import type { Pod } from '../../kube/pod';
import { findMisfit, isShort, type Misfit } from '../../numa/fit';
import type { Blocker, Change, Plugin } from '../plugin';

function describe({ container, needs, zones, placedBefore, lacking }: Misfit): string {
  const who = container === null ? 'the Pod' : `container ${container}`;
  if (lacking !== null) return `${who} needs ${lacking}, which the node does not have`;
  const tight = [...needs].filter(
    ([resource, needed]) => zones.length === 0 || zones.some((zone) => isShort(zone, resource, needed)),
  );
  const wants = tight.map(([resource, needed]) =>
    needed > 0n ? describeAmount(resource, toAmount(resource, needed)) : resourceLabel(resource),
  );
  const rooms = zones.map((zone) => {
    const short = tight.filter(([resource, needed]) => isShort(zone, resource, needed));
    const has = short.map(([resource]) =>
      zone.available.has(resource)
        ? `${describeAmount(resource, toAmount(resource, zone.available.get(resource)!))} free`
        : `no ${resourceLabel(resource)}`,
    );
    return `${zone.name} has ${has.join(' and ')}`;
  });
  const after = placedBefore.map((placed) => `${placed.container} takes its share of ${placed.zone}`);
  return `${who} needs ${wants.join(' and ')} in one NUMA zone; according to the published topology, ${after.length > 0 ? `once ${listOf(after)}, ` : ''}${listOf(rooms, 8) || 'the node has no zone'}`;
}

function draw({ container, needs, zones }: Misfit): ZoneRoom {
  const measured = [...needs].filter(([, needed]) => needed > 0n);
  const amount = (resource: string, thousandths = 0n): { amount: number; text: string } => {
    const whole = toAmount(resource, thousandths);
    return { amount: whole, text: formatAmount(resource, whole) };
  };
  return {
    container,
    needs: measured.map(([resource, needed]) => ({ resource, ...amount(resource, needed) })),
    zones: zones.map(({ name, available }) => ({
      name,
      free: measured.map(([resource]) => amount(resource, available.get(resource))),
    })),
  };
}

/** Shrinks the container to the zone that comes nearest, unless that would halve it. */
function lowering({ demand }: Pod, { container, needs, zones, lacking }: Misfit): Pick<Blocker, 'cost' | 'change'> {
  const apps = demand.containers.filter(({ role }) => role === 'app');
  const name = container ?? (apps.length === 1 ? apps[0].name : null);
  const options = zones.map((zone) =>
    [...needs]
      .filter(([resource, needed]) => isShort(zone, resource, needed))
      .map(([resource, needed]) => ({ resource, needed, free: zone.available.get(resource) ?? 0n })),
  );
  const lossOf = (cuts: (typeof options)[number]): number =>
    Math.max(...cuts.map(({ needed, free }) => 1 - Number(free) / Number(needed || 1n)));
  const [cuts] = options.sort((a, b) => lossOf(a) - lossOf(b));
  if (name === null || lacking !== null || !cuts || lossOf(cuts) > 0.5 || demand.overhead.size > 0) return { cost: 2 };
  // Another short resource gets its change when the node is judged again.
  const [{ resource, free }] = cuts;
  const amount = toAmount(resource, free);
  const change: Change = {
    text: `lower the request and limit of container ${name} to ${describeAmount(resource, amount)}`,
    cap: demand.containers.length === 1 ? { resource, amount } : undefined,
    pod(pod) {
      const containers = pod.demand.containers.map((each) =>
        each.name === name ? { ...each, requests: new Map(each.requests).set(resource, free) } : each,
      );
      return { ...pod, demand: { ...pod.demand, containers } };
    },
  };
  return { cost: 2 * lossOf(cuts), change: () => change };
}

/** From scheduler-plugins. It is in no default profile. */
export const NodeResourceTopologyMatch: Plugin = {
  name: 'NodeResourceTopologyMatch',
  filter: {
    description: 'Rejects nodes where the Pod, or one of its containers, fits no single NUMA zone.',
    prepare({ pod, cluster, needs, isRewound }) {
      if (!needs('NodeResourceTopology', 'NUMA zones are not checked')) return null;
      return {
        check({ node }) {
          const topology = cluster.all('NodeResourceTopology').get(node.name);
          // Which zone the Pod took is not published, so it cannot be given back.
          if (!topology || (isRewound && node.name === pod.nodeName)) return null;
          const misfit = findMisfit(pod.demand, topology, node.allocatable);
          return (
            misfit && [{ reason: misfit.message, text: describe(misfit), room: draw(misfit), ...lowering(pod, misfit) }]
          );
        },
      };
    },
  },
};
