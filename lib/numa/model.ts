import type { Quantities } from '../kube/demand';
import type { Labels, Selector } from '../kube/selectors';

export interface Zone {
  name: string;
  available: Quantities;
}

/** A NodeResourceTopology. Its key is its node's name. */
export interface Topology {
  key: string;
  policy: string;
  /** False where the policy is only the default. */
  statesPolicy: boolean;
  scope: 'pod' | 'container';
  /** The NUMA zones, by their number. */
  zones: readonly Zone[];
  fingerprint: string | null;
  countsOnlyExclusive: boolean;
}

export interface KubeletSettings {
  cpuManagerPolicy: string;
  reconcilePeriodMs: number;
  reservedSystemCpus: string;
  memoryManagerPolicy: string;
  reservesMemory: boolean;
  topologyManagerPolicy: string;
}

/** Each kind of the NUMA operator and OpenShift, cut down to what the checks need. */
export interface NumaObjects {
  NodeResourceTopology: Topology;
  NUMAResourcesScheduler: { key: string; schedulerName: string; countsOnlyRunning: boolean };
  NUMAResourcesOperator: { key: string; groups: readonly { poolName: string | null; pools: Selector }[] };
  MachineConfigPool: { key: string; labels: Labels; nodes: Selector };
  KubeletConfig: { key: string; pools: Selector; settings: KubeletSettings };
  /** HyperShift's stand-in for a KubeletConfig. */
  ConfigMap: { key: string; nodePool: string; settings: KubeletSettings };
  /** A file from /run/pfpstatus in one of the scheduler's replicas. */
  /** `synced` is null where the file has no fingerprint yet. */
  SchedulerStatus: { key: string; nodeName: string; synced: boolean | null };
}

export const SINGLE_NUMA_NODE = 'single-numa-node';

export function isNative(resource: string): boolean {
  return !resource.includes('/') || resource.includes('kubernetes.io/');
}

/** What the kubelet pins to a zone for a Guaranteed Pod alone. */
export function isPinned(resource: string): boolean {
  return resource === 'cpu' || resource === 'memory' || resource.startsWith('hugepages-');
}
