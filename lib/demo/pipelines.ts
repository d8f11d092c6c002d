import type { Host, Vm } from './fleet';

export type DemoEvent = 'initial-placement' | 'live-migration' | 'resize';

export interface Request {
  vm: Vm;
  event: DemoEvent;
  pipeline: DemoPipeline;
  /** Where the other members of its server group run. */
  groupBlock: string | null;
}

export interface DemoFilter {
  name: string;
  description: string;
  keeps(host: Host, request: Request): boolean;
}

export interface DemoWeigher {
  name: string;
  description: string;
  multiplier: number;
  activate(host: Host, request: Request): number;
}

export interface DemoPipeline {
  name: string;
  /** Whether Nova's weights count, or every host starts at 0. */
  usesInput: boolean;
  filters: DemoFilter[];
  weighers: DemoWeigher[];
}

const FILTERS: DemoFilter[] = [
  {
    name: 'filter_correct_az',
    description: 'Keeps hosts in the requested zone.',
    keeps: (host, { vm }) => host.zone === vm.zone,
  },
  {
    name: 'filter_status_conditions',
    description: 'Drops hosts that are disabled or in maintenance.',
    keeps: (host) => host.enabled,
  },
  {
    name: 'filter_has_requested_traits',
    description: "Keeps hosts with the flavor's traits. HANA hosts take HANA flavors only.",
    keeps: (host, { vm }) => (host.role === 'hana') === (vm.size.role === 'hana'),
  },
  {
    name: 'filter_has_accelerators',
    description: 'Gives GPU flavors the GPU hosts, and keeps other flavors off them.',
    keeps: (host, { vm }) => (host.role === 'gpu') === (vm.size.role === 'gpu'),
  },
  {
    name: 'filter_has_enough_capacity',
    description: 'Keeps hosts with enough free memory.',
    keeps: (host, { vm }) => host.memoryMb - host.usedMb >= vm.size.memoryMb,
  },
  {
    name: 'filter_live_migratable',
    description: 'For a live migration, drops the host that the VM is leaving.',
    keeps: (host, { vm, event }) => event !== 'live-migration' || host !== vm.host,
  },
];

function binpack(multiplier: number): DemoWeigher {
  return {
    name: 'kvm_binpack',
    description: 'Scores a host by how full it is. A negative multiplier spreads the load instead.',
    multiplier,
    activate: (host) => (host.stale ? 0 : (1.5 * host.usedMb) / host.memoryMb),
  };
}

const PREFER_SMALLER: DemoWeigher = {
  name: 'kvm_prefer_smaller_hosts',
  description: 'Saves the large hosts for large flavors.',
  multiplier: 1,
  activate: (host) => (2048 * 1024 - Math.min(host.memoryMb, 2048 * 1024)) / (4096 * 1024),
};

const AVOID_CONTENTION: DemoWeigher = {
  name: 'vmware_avoid_short_term_contended_hosts',
  description: 'Marks down hosts whose guests have waited for CPU in the last minutes.',
  multiplier: 1,
  activate: (host) => (host.stale ? 0 : -0.5 * host.contention),
};

const SOFT_AFFINITY: DemoWeigher = {
  name: 'kvm_instance_group_soft_affinity',
  description: 'Favours the building block that holds the rest of the server group.',
  multiplier: 1,
  activate: (host, { groupBlock }) => (host.buildingBlock === groupBlock ? 1 : 0),
};

export const GENERAL_PURPOSE: DemoPipeline = {
  name: 'general-purpose-load-balancing',
  usesInput: true,
  filters: FILTERS,
  weighers: [PREFER_SMALLER, SOFT_AFFINITY, AVOID_CONTENTION, binpack(-1)],
};

export const SPREADING_HARDER: DemoPipeline = {
  ...GENERAL_PURPOSE,
  weighers: [...GENERAL_PURPOSE.weighers.slice(0, -1), binpack(-1.5)],
};

export const HANA: DemoPipeline = {
  name: 'hana-bin-packing',
  usesInput: true,
  filters: FILTERS,
  weighers: [AVOID_CONTENTION, binpack(1)],
};

/** With no input and one coarse weigher, it ends in a tie nearly every time. */
export const RESERVATIONS: DemoPipeline = {
  name: 'reservations',
  usesInput: false,
  filters: FILTERS.slice(0, 5),
  weighers: [PREFER_SMALLER],
};
