import { describeShortage, formatAmount, resourceLabel } from '../../kube/amounts';
import type { Pod } from '../../kube/pod';
import type { Host } from '../Host';
import { moving, namePods, percent, type Attempt, type Blocker, type Change, type Plugin } from '../plugin';
import type { Profile } from '../profile';

const BUILT_IN = ['cpu', 'memory', 'ephemeral-storage'];
const MIB = 2 ** 20;

/** The scheduler passes over any other name, and over an extended resource that the Pod does not ask for. */
export function countsFor(resource: string, requested: number): boolean {
  return BUILT_IN.includes(resource) || (requested > 0 && /\/|^hugepages-|^attachable-volumes-/.test(resource));
}

function isIgnored(resource: string, { ignoredResources, ignoredResourceGroups }: Profile['fit']): boolean {
  const isExtended = resource.includes('/') && !resource.includes('kubernetes.io/');
  return isExtended && (ignoredResources.includes(resource) || ignoredResourceGroups.includes(resource.split('/')[0]));
}

/** The fewest Pods whose leaving frees `short`, and of those the smallest. A DaemonSet's would only come back. */
function chooseToMove({ room }: Host, short: number, sizeOf: (pod: Pod) => number): Change | null {
  const movable = [...room.pods]
    .filter((pod) => pod.controller?.kind !== 'DaemonSet' && pod.controller?.kind !== 'Node')
    .sort((a, b) => sizeOf(a) - sizeOf(b) || (a.id < b.id ? -1 : 1));
  const chosen: Pod[] = [];
  for (let left = short; left > 0; left -= sizeOf(chosen.at(-1)!)) {
    if (movable.length === 0) return null;
    const enough = movable.findIndex((pod) => sizeOf(pod) >= left);
    chosen.push(...movable.splice(enough, 1));
  }
  return moving(chosen).change!();
}

/** A Guaranteed Pod stays so only if its limit follows, and keeps pinned CPUs only if they stay whole. */
function lowering({ demand }: Pod, resource: string, from: number, free: number): Change {
  const isGuaranteed = demand.qos === 'Guaranteed' && (resource === 'cpu' || resource === 'memory');
  const unit = resource !== 'cpu' ? MIB : isGuaranteed && from % 1000 === 0 ? 1000 : 1;
  const whole = free > unit ? Math.floor(free / unit) * unit : free;
  const to =
    whole > MIB && resource !== 'cpu' && whole % (1024 * MIB) !== 0
      ? `${whole / MIB}Mi`
      : formatAmount(resource, whole);
  return {
    text: `lower the Pod's ${resourceLabel(resource)} request${isGuaranteed ? ' and limit' : ''} from ${formatAmount(resource, from)} to ${to}`,
    cap: { resource, amount: whole },
    pod: (pod) => ({
      ...pod,
      demand: { ...pod.demand, requested: new Map(pod.demand.requested).set(resource, whole) },
    }),
  };
}

type Shortage = (host: Host, free: number, waiting: Pod[]) => Blocker;

function shortageOf({ pod, roots }: Attempt, resource: string, needed: number): Shortage {
  const reason = `Insufficient ${resource}`;
  const lacking = `needs ${formatAmount(resource, needed)} ${resource}, and the node has none`;
  const sizeOf = ({ demand }: Pod): number => demand.held.get(resource) ?? 0;
  return (host, free, waiting) => {
    const total = host.allocatable(resource);
    if (total === 0) return Object.assign({ reason, text: lacking }, roots.ofResource(resource, host.node));
    const kept = waiting.length > 0 ? `, with room kept for nominated ${namePods(waiting)}` : '';
    // Joined, because a template would keep its parts alive as well.
    const text = [describeShortage(resource, needed, free), ' of ', formatAmount(resource, total), kept].join('');
    // Cutting a request by more than half is seldom an option, unless the node could never hold it.
    if (free > 0 && (free >= needed / 2 || needed > total))
      return {
        reason,
        text,
        cost: (2 * (needed - free)) / needed,
        change: () => lowering(pod, resource, needed, free),
      };
    return {
      reason,
      text,
      cost: 3 - Math.max(free, 0) / needed,
      change: () => chooseToMove(host, needed - free, sizeOf),
    };
  };
}

function tooMany(host: Host, count: number, limit: number): Blocker {
  return {
    reason: 'Too many pods',
    text: `holds ${count} Pods, and allows ${limit}`,
    cost: 2 + count - limit,
    change: () => chooseToMove(host, count + 1 - limit, () => 1),
  };
}

/** The shape is a broken line through its points, with scores from 0 to 10. */
function onShape(shape: Profile['fit']['shape'], utilization: number): number {
  const next = shape.findIndex((point) => utilization <= point.utilization);
  if (next <= 0) return shape.at(next)!.score * 10;
  const [from, to] = [shape[next - 1], shape[next]];
  const rise = (to.score - from.score) * 10 * (utilization - from.utilization);
  return from.score * 10 + Math.trunc(rise / (to.utilization - from.utilization));
}

type Wanted = Profile['fit']['resources'][number] & { own: number };

function scoreOf({ strategy, shape }: Profile['fit'], wanted: Wanted[], host: Host): number {
  const followsShape = strategy === 'RequestedToCapacityRatio';
  let sum = 0;
  let weights = 0;
  for (const { name, weight, own } of wanted) {
    const total = host.allocatable(name);
    if (total === 0) continue;
    const used = Math.min(own + host.heldForScore(name), total);
    const share = percent(strategy === 'LeastAllocated' ? total - used : used, total);
    const part = followsShape ? onShape(shape, share) : share;
    if (followsShape && part === 0) continue;
    sum += part * weight;
    weights += weight;
  }
  return weights === 0 ? 0 : followsShape ? Math.round(sum / weights) : Math.floor(sum / weights);
}

export const NodeResourcesFit: Plugin = {
  name: 'NodeResourcesFit',
  filter: {
    description: "Rejects nodes without room for the Pod's requests. Requests count, not actual use.",
    prepare(attempt) {
      const { pod, profile, nominatedOn } = attempt;
      const wanted = [...pod.demand.requested]
        .filter(([resource, amount]) => amount > 0 && countsFor(resource, amount) && !isIgnored(resource, profile.fit))
        .map(([resource, needed]) => ({ resource, needed, shortage: shortageOf(attempt, resource, needed) }));
      return {
        check(host) {
          const waiting = nominatedOn(host);
          const count = host.podCount + waiting.length;
          let blockers = count < host.podLimit ? null : [tooMany(host, count, host.podLimit)];
          for (const { resource, needed, shortage } of wanted) {
            let free = host.allocatable(resource) - host.held(resource);
            for (const { demand } of waiting) free -= demand.held.get(resource) ?? 0;
            if (needed > free) blockers = [...(blockers ?? []), shortage(host, free, waiting)];
          }
          return blockers;
        },
      };
    },
  },
  scorer: {
    description: 'Scores nodes by how much of their resources would be requested. By default, the emptier the better.',
    weight: 1,
    score({ pod, profile: { fit } }, feasible) {
      const wanted = fit.resources
        .map(({ name, weight }) => ({ name, weight, own: pod.demand.requestedForScore.get(name) ?? 0 }))
        .filter(({ name, own }) => countsFor(name, own));
      return feasible.map((host) => scoreOf(fit, wanted, host));
    },
  },
};
