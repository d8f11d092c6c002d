import type { KubeObject } from '../kube/resource';
import { fingerprintOf } from '../numa/fingerprint';

export const NUMA_SCHEDULER = 'topo-aware-scheduler';
export const FEATURE = 'feature.node.kubernetes.io/';

const object = (kind: string, name: string, fields: object, labels: object = {}): KubeObject => ({
  kind,
  metadata: { name, labels },
  ...fields,
});
const term = (feature: string, matchExpressions: object): object => ({ feature, matchExpressions });
const among = (...value: string[]): object => ({ op: 'In', value });

const RULES = [
  {
    name: 'nvidia',
    labels: { gpu: 'true' },
    matchFeatures: [term('pci.device', { vendor: among('10de'), class: among('0300', '0302') })],
  },
  {
    name: 'recent-kernel',
    vars: { 'recent-kernel': 'true' },
    matchFeatures: [term('kernel.version', { full: { op: 'Ge', value: ['6.6'], type: 'version' } })],
  },
  {
    name: 'rdma',
    labels: { rdma: 'true' },
    matchFeatures: [
      term('pci.device', { vendor: among('15b3') }),
      term('kernel.loadedmodule', { ib_uverbs: { op: 'Exists' }, rdma_ucm: { op: 'Exists' } }),
    ],
  },
  {
    name: 'matrix-units',
    labels: { amx: 'true' },
    matchFeatures: [
      term('cpu.cpuid', { AMXTILE: { op: 'Exists' } }),
      term('rule.matched', { 'recent-kernel': { op: 'IsTrue' } }),
    ],
  },
  {
    name: 'network-cards',
    labelsTemplate: '{{ range .pci.device }}nic-{{ .vendor }}=true\n{{ end }}',
    matchFeatures: [term('pci.device', { class: among('0200') })],
  },
];

/** What the rules above make of each pool. */
export function featureLabels(pool: string): Record<string, string> {
  const names = pool === 'gpu' ? ['gpu', 'nic-15b3'] : pool === 'highmem' ? ['amx', 'nic-8086'] : ['nic-8086'];
  return Object.fromEntries(names.map((name) => [FEATURE + name, 'true']));
}

function featuresOf(name: string, pool: string): object {
  const flags = (...names: string[]): object => ({ elements: Object.fromEntries(names.map((flag) => [flag, {}])) });
  const devices =
    pool === 'gpu'
      ? [
          ['0302', '10de'],
          ['0200', '15b3'],
        ]
      : [
          ['0300', '8086'],
          ['0200', '8086'],
        ];
  return {
    flags: {
      'cpu.cpuid': flags('AESNI', 'AVX2', 'AVX512F', ...(pool === 'highmem' ? ['AMXTILE'] : [])),
      'kernel.loadedmodule': flags(
        'overlay',
        'nvme',
        ...(pool === 'gpu' ? ['nvidia', 'mlx5_core', 'ib_uverbs'] : ['ice']),
      ),
    },
    attributes: {
      'kernel.version': { elements: { full: pool === 'general' ? '6.1.112' : '6.8.12', major: '6' } },
      'system.name': { elements: { nodename: name } },
    },
    instances: {
      'pci.device': { elements: devices.map(([kind, vendor]) => ({ attributes: { class: kind, vendor } })) },
    },
  };
}

/** Features of every node, and NUMA alignment on the `highmem` pool, where one setting is wrong. */
export function demoHardware(nodes: string[]): KubeObject[] {
  const inPool = { matchLabels: { pool: 'highmem' } };
  const kubeletConfig = {
    cpuManagerPolicy: 'static',
    cpuManagerReconcilePeriod: '30s',
    reservedSystemCPUs: '0',
    memoryManagerPolicy: 'Static',
    reservedMemory: [{ numaNode: 0 }],
    topologyManagerPolicy: 'single-numa-node',
  };
  const attributes = {
    topologyManagerPolicy: 'single-numa-node',
    topologyManagerScope: 'container',
    nodeTopologyPodsFingerprintMethod: 'with-exclusive-resources',
    nodeTopologyPodsFingerprint: fingerprintOf([]),
  };
  const zone = (number: number, cpu: number, memory: number): object => ({
    name: `node-${number}`,
    type: 'Node',
    resources: [
      { name: 'cpu', available: String(cpu) },
      { name: 'memory', available: `${memory}Gi` },
    ],
  });
  return [
    object('NodeFeatureRule', 'hardware', { spec: { rules: RULES } }),
    ...nodes.map((name) => object('NodeFeature', name, { spec: { features: featuresOf(name, name.split('-')[0]) } })),
    object('NUMAResourcesScheduler', 'numaresourcesscheduler', { spec: { schedulerName: NUMA_SCHEDULER } }),
    object('NUMAResourcesOperator', 'numaresourcesoperator', { spec: { nodeGroups: [{ poolName: 'highmem' }] } }),
    object('MachineConfigPool', 'highmem', { spec: { nodeSelector: inPool } }, inPool.matchLabels),
    object('KubeletConfig', 'numa-tuning', { spec: { machineConfigPoolSelector: inPool, kubeletConfig } }),
    ...nodes
      .filter((name) => name.startsWith('highmem'))
      .map((name, at) =>
        object('NodeResourceTopology', name, {
          attributes: Object.entries(attributes).map(([key, value]) => ({ name: key, value })),
          zones: [zone(0, 2 - (at % 2), 30), zone(1, 2, 6 + 4 * at)],
        }),
      ),
  ];
}
