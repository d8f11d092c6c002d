import { formatSpan, formatTime } from './words';

export interface Attempt {
  id: string;
  requestedAt: string | null;
  winner: string | null;
}

/** A run of attempts that ranked the same host first. */
export interface Stay {
  host: string;
  attemptIds: string[];
  from: string | null;
  /** When another host came first. Null for the latest stay. */
  until: string | null;
  milliseconds: number | null;
  /** The workload had this host before, and another since. */
  loop: boolean;
}

/** `attempts` come oldest first. A failed attempt moves nothing, so it neither ends a stay nor makes a loop. */
export function traceHostChain(attempts: readonly Attempt[]): Stay[] {
  const chain: Stay[] = [];
  const visited = new Set<string>();
  for (const { id, requestedAt, winner } of attempts) {
    if (winner === null) continue;
    const latest = chain.at(-1);
    if (latest?.host === winner) {
      latest.attemptIds.push(id);
      continue;
    }
    if (latest) {
      latest.until = requestedAt;
      latest.milliseconds = latest.from && requestedAt ? Date.parse(requestedAt) - Date.parse(latest.from) : null;
    }
    chain.push({
      host: winner,
      attemptIds: [id],
      from: requestedAt,
      until: null,
      milliseconds: null,
      loop: visited.has(winner),
    });
    visited.add(winner);
  }
  return chain;
}

export function describeStayLength(stay: Stay, isLatest: boolean): string {
  if (isLatest && stay.from !== null) return `since ${formatTime(stay.from)}`;
  return stay.milliseconds === null ? 'time not recorded' : formatSpan(stay.milliseconds);
}

export function describeChain(chain: readonly Stay[]): string {
  return chain
    .map(
      (stay, at) => `${stay.host} (${stay.loop ? 'loop, ' : ''}${describeStayLength(stay, at === chain.length - 1)})`,
    )
    .join(' → ');
}
