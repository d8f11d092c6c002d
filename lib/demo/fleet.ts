import type { Random } from './Random';

export interface Host {
  name: string;
  zone: string;
  buildingBlock: string;
  role: 'general' | 'hana' | 'gpu';
  memoryMb: number;
  usedMb: number;
  /** How hard its guests compete for CPU, from 0 to 1. */
  contention: number;
  enabled: boolean;
  /** Its metrics have stopped, so it looks idle to the weighers. */
  stale: boolean;
}

export interface Size {
  name: string;
  role: Host['role'];
  vcpus: number;
  memoryMb: number;
}

export interface Vm {
  id: string;
  size: Size;
  zone: string;
  host: Host | null;
}

export const ZONES = ['qa-de-1a', 'qa-de-1b', 'qa-de-1d'];

const GIB = 1024;
const HOSTS_PER_BLOCK = 16;
const BLOCKS_PER_ZONE = 6;

function size(role: Host['role'], vcpus: number, gib: number): Size {
  return { name: `${role === 'general' ? 'g' : role}_c${vcpus}_m${gib}`, role, vcpus, memoryMb: gib * GIB };
}

export const GENERAL_SIZES = [
  size('general', 2, 4),
  size('general', 4, 16),
  size('general', 8, 32),
  size('general', 16, 64),
];
export const HANA_SIZES = [size('hana', 24, 365), size('hana', 48, 729)];
export const OVERSIZE = size('hana', 384, 5835);
export const GPU_SIZE = size('gpu', 16, 64);

export function buildFleet(random: Random): Host[] {
  return ZONES.flatMap((zone, zoneNumber) =>
    Array.from({ length: BLOCKS_PER_ZONE * HOSTS_PER_BLOCK }, (_, number): Host => {
      const block = Math.floor(number / HOSTS_PER_BLOCK);
      const slot = number % HOSTS_PER_BLOCK;
      const role = block === BLOCKS_PER_ZONE - 1 ? (slot < 13 ? 'hana' : 'gpu') : 'general';
      const memoryMb = (role === 'hana' ? 6144 : random.pick([1024, 1024, 1536, 2048])) * GIB;
      const buildingBlock = `bb${81 + zoneNumber * BLOCKS_PER_ZONE + block}`;
      return {
        name: `node${String(slot + 1).padStart(3, '0')}-${buildingBlock}`,
        zone,
        buildingBlock,
        role,
        memoryMb,
        usedMb: Math.round(memoryMb * (role === 'general' ? random.between(0.35, 0.999) : random.between(0.1, 0.5))),
        contention: random.between(0, 1) ** 2,
        enabled: role === 'gpu' || random.chance(0.95),
        stale: false,
      };
    }),
  );
}
