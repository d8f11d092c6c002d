import { isTolerated, type Taint } from '../../kube/taints';
import type { Blocker, Plugin } from '../plugin';

export const CORDON: Taint = { key: 'node.kubernetes.io/unschedulable', value: '', effect: 'NoSchedule' };

export const UNCORDON: Pick<Blocker, 'cost' | 'change'> = {
  cost: 1.5,
  change: () => ({
    text: 'uncordon the node',
    node: (node) => ({ ...node, unschedulable: false, taints: node.taints.filter(({ key }) => key !== CORDON.key) }),
  }),
};

const CORDONED: Blocker[] = [{ reason: 'node(s) were unschedulable', text: 'is cordoned', ...UNCORDON }];

export const NodeUnschedulable: Plugin = {
  name: 'NodeUnschedulable',
  filter: {
    description: 'Rejects cordoned nodes.',
    prepare: ({ pod }) =>
      isTolerated(CORDON, pod.tolerations) ? null : { check: ({ node }) => (node.unschedulable ? CORDONED : null) },
  },
};
