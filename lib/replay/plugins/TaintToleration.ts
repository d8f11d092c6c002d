import { describeTaint, isTolerated, repels, type Taint } from '../../kube/taints';
import { largest, orNull, percent, without, type Blocker, type Plugin } from '../plugin';
import { CORDON, UNCORDON } from './NodeUnschedulable';

function remedy(taint: Taint): Pick<Blocker, 'cost' | 'change'> {
  // The node controller mirrors a cordon as a taint, so one action lifts both.
  if (taint.key === CORDON.key) return { ...UNCORDON, cost: 0 };
  // These report the node's health. Tolerating one would place a Pod that cannot run.
  if (taint.key.startsWith('node.kubernetes.io/')) {
    const text = `repair the node, so that it loses the taint ${taint.key}`;
    return { cost: 4, change: () => ({ text, node: (node) => ({ ...node, taints: without(node.taints, taint) }) }) };
  }
  return {
    cost: 1,
    change: () => ({
      text: `tolerate the taint ${describeTaint(taint)}`,
      pod: (pod) => ({ ...pod, tolerations: [...pod.tolerations, { ...taint, operator: 'Equal' }] }),
    }),
  };
}

function blockerOf(taint: Taint): Blocker {
  const text = `has the taint ${describeTaint(taint)}, which the Pod does not tolerate`;
  return Object.assign({ reason: 'node(s) had untolerated taint(s)', text }, remedy(taint));
}

export const TaintToleration: Plugin = {
  name: 'TaintToleration',
  filter: {
    description: 'Rejects nodes with a NoSchedule or NoExecute taint that the Pod does not tolerate.',
    prepare: ({ pod, roots }) => ({
      check: ({ node }) =>
        orNull(
          node.taints
            .filter((taint) => repels(taint, pod.tolerations))
            .map((taint) => Object.assign(blockerOf(taint), roots.ofTaint(taint, node))),
        ),
    }),
  },
  scorer: {
    description: 'Favours nodes with the fewest PreferNoSchedule taints that the Pod does not tolerate.',
    weight: 3,
    score({ pod }, feasible) {
      const deters = (taint: Taint): boolean =>
        taint.effect === 'PreferNoSchedule' && !isTolerated(taint, pod.tolerations);
      const counts = feasible.map(({ node }) => node.taints.filter(deters).length);
      const most = largest(counts);
      return counts.map((count) => (most === 0 ? 100 : 100 - percent(count, most)));
    },
  },
};
