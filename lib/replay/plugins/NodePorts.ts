import type { HostPort, Pod } from '../../kube/pod';
import { groupBy, namePod, orNull, without, type Blocker, type Plugin } from '../plugin';

function clash(a: HostPort, b: HostPort): boolean {
  return (
    a.port === b.port && a.protocol === b.protocol && (a.address === '' || b.address === '' || a.address === b.address)
  );
}

function blockerOf(wanted: HostPort, holder: Pod): Blocker {
  const port = `host port ${wanted.port}/${wanted.protocol}`;
  return {
    reason: "node(s) didn't have free ports for the requested pod ports",
    text: `${port} is taken by ${namePod(holder)}`,
    cost: 1,
    change: () => ({ text: `do without ${port}`, pod: (pod) => ({ ...pod, ports: without(pod.ports, wanted) }) }),
  };
}

export const NodePorts: Plugin = {
  name: 'NodePorts',
  filter: {
    description: 'Rejects nodes where a host port that the Pod asks for is taken.',
    prepare({ pod, cluster, nominatedOn }) {
      if (pod.ports.length === 0) return null;
      const holders = groupBy(cluster.occupants.withPorts, ({ nodeName }) => nodeName);
      return {
        check({ node }) {
          const others = [...(holders.get(node.name) ?? []), ...nominatedOn(node)];
          return orNull(
            pod.ports.flatMap((wanted) => {
              const holder = others.find(({ ports }) => ports.some((taken) => clash(taken, wanted)));
              return holder ? blockerOf(wanted, holder) : [];
            }),
          );
        },
      };
    },
  },
};
