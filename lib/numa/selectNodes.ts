import type { Node } from '../kube/objects';
import { describeSelector, matches, type Selector } from '../kube/selectors';
import type { Evidence, Selection } from './validation';

export const NODE_POOL_LABEL = 'hypershift.openshift.io/nodePool';

/** A text is why no nodes can be chosen. */
export function selectNodes(evidence: Evidence, selector: Selector): Selection | string {
  const gap = evidence.gap('Node');
  if (gap) return gap;
  const chosen = (how: string, isChosen: (node: Node) => boolean, isAssumed = false): Selection | string => {
    const nodes = [...evidence.all('Node').values()].filter(isChosen).sort((a, b) => (a.name < b.name ? -1 : 1));
    return nodes.length > 0 || !isAssumed
      ? { nodes, how, isAssumed }
      : 'No nodes are chosen: there is no selector, no NUMAResourcesOperator and no published topology';
  };
  if (selector) return chosen(`the selector ${describeSelector(selector)}`, ({ labels }) => matches(selector, labels));

  const operator = evidence.all('NUMAResourcesOperator').get('numaresourcesoperator');
  if (!operator)
    return chosen(
      'having a NodeResourceTopology, as no selector or operator names them',
      ({ name }) => evidence.all('NodeResourceTopology').has(name),
      true,
    );
  const pools = [...evidence.all('MachineConfigPool').values()];
  const selectors: Selector[] = [];
  for (const { poolName, pools: wanted } of operator.groups) {
    const named = pools.filter(({ key, labels }) => (poolName === null ? matches(wanted, labels) : key === poolName));
    const isHosted =
      pools.length === 0 &&
      [...evidence.all('Node').values()].some(({ labels }) => labels.get(NODE_POOL_LABEL) === poolName);
    if (!isHosted && named.length === 0)
      return (
        evidence.gap('MachineConfigPool') ??
        `The operator's node group ${poolName ?? describeSelector(wanted)} matches no MachineConfigPool`
      );
    selectors.push(
      ...(isHosted
        ? [[{ key: NODE_POOL_LABEL, operator: 'In' as const, values: [poolName!] }]]
        : named.map(({ nodes }) => nodes)),
    );
  }
  return chosen("the operator's node groups", ({ labels }) => selectors.some((each) => matches(each, labels)));
}
