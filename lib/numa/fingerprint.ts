import xxhash from 'xxhash-wasm';
import type { Pod } from '../kube/pod';
import { isNative, isPinned, type Topology } from './model';

const { h64, h64Raw } = await xxhash();

/** The fingerprint of a set of Pods, each given as `namespace/name`. */
export function fingerprintOf(ids: string[]): string {
  const hashes = BigUint64Array.from(ids, (id) =>
    h64(id.slice(id.indexOf('/') + 1), h64(id.slice(0, id.indexOf('/')))),
  ).sort();
  const bytes = new DataView(new ArrayBuffer(hashes.length * 8));
  hashes.forEach((hash, at) => bytes.setBigUint64(at * 8, hash, true));
  return `pfp0v001${h64Raw(new Uint8Array(bytes.buffer)).toString(16).padStart(16, '0')}`;
}

/** Whether the exporter counts this Pod, whatever its phase. */
export function isCounted({ demand: { containers, qos } }: Pod, { countsOnlyExclusive, zones }: Topology): boolean {
  const isExclusive = ([resource, amount]: [string, bigint]): boolean =>
    isNative(resource)
      ? qos === 'Guaranteed' && isPinned(resource) && amount > 0n && (resource !== 'cpu' || amount % 1000n === 0n)
      : zones.some(({ available }) => available.has(resource));
  return (
    !countsOnlyExclusive || containers.some(({ role, requests }) => role !== 'init' && [...requests].some(isExclusive))
  );
}
