import type { SourceStatus } from '@/lib/api/responses';
import type { Tone } from '../ui/Badge';

export const SOURCE_STATES: Record<SourceStatus['state'], { label: string; tone: Tone }> = {
  live: { label: 'live', tone: 'good' },
  connecting: { label: 'connecting', tone: 'plain' },
  missing: { label: 'CRD missing', tone: 'warn' },
  throttled: { label: 'throttled', tone: 'warn' },
  forbidden: { label: 'no rights', tone: 'bad' },
  unauthorized: { label: 'not signed in', tone: 'bad' },
  unreachable: { label: 'unreachable', tone: 'bad' },
  'no-pods': { label: 'no Pods', tone: 'warn' },
  failing: { label: 'failing', tone: 'bad' },
};

/** The oldest last sync, which is how stale the pages may be. Kinds that the cluster never had do not count. */
export function lastSyncOf(sources: SourceStatus[]): string | null {
  return (
    sources
      .flatMap(({ lastSync }) => lastSync ?? [])
      .sort()
      .at(0) ?? null
  );
}

/** A cluster runs one generation of a scheduler, so a missing CRD is only a problem when all are missing. */
export function sourcesThatMatter(sources: SourceStatus[]): SourceStatus[] {
  const present = sources.filter(({ state }) => state !== 'missing');
  return present.length > 0 ? present : sources;
}

/** Sources in the same state count once, so that an unreachable server is one message and not one a kind. */
export function groupByState(sources: SourceStatus[]): SourceStatus[][] {
  const groups = new Map<string, SourceStatus[]>();
  for (const source of sourcesThatMatter(sources)) {
    const key = `${source.state} ${source.cluster}`;
    groups.set(key, [...(groups.get(key) ?? []), source]);
  }
  return [...groups.values()];
}
