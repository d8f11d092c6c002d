import type { Node } from '../../kube/objects';
import { matches } from '../../kube/selectors';
import { SINGLE_NUMA_NODE, type KubeletSettings } from '../model';
import { NODE_POOL_LABEL } from '../selectNodes';
import type { Evidence, Finding, Selection, Verdict } from '../validation';

type Check = [component: string, setting: string, expected: string, detected: string, holds: boolean, change: string];

/** As Go prints a duration. */
function formatDuration(milliseconds: number): string {
  const exact = (amount: number): number => Number(amount.toFixed(9));
  if (milliseconds <= 0) return milliseconds === 0 ? '0s' : `-${formatDuration(-milliseconds)}`;
  if (milliseconds < 1)
    return milliseconds < 1e-3 ? `${Math.round(milliseconds * 1e6)}ns` : `${exact(milliseconds * 1000)}µs`;
  if (milliseconds < 1000) return `${exact(milliseconds)}ms`;
  const [hours, minutes] = [Math.floor(milliseconds / 3_600_000), Math.floor(milliseconds / 60_000)];
  return `${hours > 0 ? `${hours}h` : ''}${minutes > 0 ? `${minutes % 60}m` : ''}${exact((milliseconds % 60_000) / 1000)}s`;
}

function checkTopologyPolicy(policy: string): Check {
  return [
    'topology manager',
    'policy',
    SINGLE_NUMA_NODE,
    policy,
    policy === SINGLE_NUMA_NODE,
    `Set topologyManagerPolicy: ${SINGLE_NUMA_NODE}`,
  ];
}

function checkSettings(settings: KubeletSettings): Check[] {
  const { cpuManagerPolicy: cpu, memoryManagerPolicy: memory, reconcilePeriodMs: period } = settings;
  return [
    ['CPU manager', 'policy', 'static', cpu, cpu === 'static', 'Set cpuManagerPolicy: static'],
    [
      'CPU manager',
      'reconcile period',
      'in range [1s, 10s]',
      formatDuration(period),
      period >= 1000 && period <= 10_000,
      'Set cpuManagerReconcilePeriod to between 1s and 10s',
    ],
    [
      'configuration',
      'CPU',
      'reserved some CPU cores',
      'no reserved CPU cores',
      settings.reservedSystemCpus !== '',
      'List the cores for the system under reservedSystemCPUs',
    ],
    [
      'memory manager',
      'policy',
      'Static',
      memory,
      memory === 'Static',
      'Set memoryManagerPolicy: Static, with a capital S,',
    ],
    [
      'configuration',
      'memory',
      'reserved memory blocks',
      'no reserved memory blocks',
      settings.reservesMemory,
      'Add an entry to reservedMemory',
    ],
    checkTopologyPolicy(settings.topologyManagerPolicy),
  ];
}

/** Of several, the last by name counts, as upstream takes the last that is listed. */
function findConfiguration(
  evidence: Evidence,
  { labels }: Node,
): { name: string; settings: KubeletSettings } | undefined {
  const pools = [...evidence.all('MachineConfigPool').values()].filter(({ nodes }) => matches(nodes, labels));
  const declared = [...evidence.all('KubeletConfig').values()].filter((config) =>
    pools.some((pool) => matches(config.pools, pool.labels)),
  );
  const hosted = [...evidence.all('ConfigMap').values()].filter(
    ({ nodePool }) => nodePool === labels.get(NODE_POOL_LABEL),
  );
  const last = [...declared, ...hosted].sort((a, b) => (a.key < b.key ? -1 : 1)).at(-1);
  return (
    last && { name: `the ${declared.length > 0 ? 'KubeletConfig' : 'ConfigMap'} ${last.key}`, settings: last.settings }
  );
}

/** Why finding no configuration for the node proves nothing, or null if it does. */
function findDoubt(evidence: Evidence, { labels }: Node): string | null {
  const hasPools = evidence.all('MachineConfigPool').size > 0;
  if (!hasPools && labels.has(NODE_POOL_LABEL)) return evidence.gap('ConfigMap');
  if (!hasPools && evidence.isAbsent('MachineConfigPool')) return 'Only OpenShift keeps kubelet settings in its API';
  return evidence.gap('MachineConfigPool') ?? (evidence.fromFiles ? null : evidence.gap('KubeletConfig'));
}

export function k8scfg(evidence: Evidence, { nodes }: Selection): Verdict {
  const findings: Finding[] = [];
  const unknown = new Map<string, string[]>();
  const others = evidence.all('KubeletConfig').size;
  for (const node of nodes) {
    const report = (checks: Check[], where: string): void => {
      for (const [component, setting, expected, detected, holds, change] of checks)
        if (!holds)
          findings.push({
            node: node.name,
            area: 'kubelet',
            component,
            setting,
            expected,
            detected,
            fix: `${change} ${where}.`,
          });
    };
    const configuration = findConfiguration(evidence, node);
    const doubt = configuration ? null : findDoubt(evidence, node);
    const topology = evidence.all('NodeResourceTopology').get(node.name);
    if (configuration) report(checkSettings(configuration.settings), `in ${configuration.name}`);
    else if (doubt === null)
      report(
        [['configuration', '', 'any value', 'no configuration', false, 'Create a KubeletConfig']],
        `that selects this node's pool${others > 0 ? ', or mend the machineConfigPoolSelector of an existing one' : ''}`,
      );
    else {
      if (topology?.statesPolicy)
        report([checkTopologyPolicy(topology.policy)], "in this node's kubelet configuration");
      const why = `${doubt}, so the kubelet's settings are not known${topology?.statesPolicy ? ', apart from the topology policy that the node publishes' : ''}`;
      (unknown.get(why) ?? unknown.set(why, []).get(why)!).push(node.name);
    }
  }
  return {
    findings,
    unknown: [...unknown].map(([why, names]) => ({ why, nodes: names })),
    notes: ['It checks what is declared, without the kubelet’s defaults, and not what the kubelet runs with.'],
  };
}
