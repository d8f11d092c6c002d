import type { Plugin } from '../plugin';

export const NodeName: Plugin = {
  name: 'NodeName',
  filter: {
    description: 'Rejects all but the node that the Pod names. The scheduler itself never sees such a Pod.',
    prepare({ pod }) {
      const other = [
        { reason: "node(s) didn't match the requested node name", text: `is not ${pod.nodeName}, which the Pod names` },
      ];
      return pod.preset ? { check: ({ node }) => (node.name === pod.nodeName ? null : other) } : null;
    },
  },
};
