import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Rules, ShownPlace } from '@/lib/api/nodes';
import { useStatus } from '../shell/status';
import { Badge } from '../ui/Badge';
import { Ago } from '../ui/Time';

const parsers = { cluster: parseAsString, import: parseAsInteger, decision: parseAsString };

export type PlaceUrl = { cluster: string | null; import: number | null; decision?: string | null };

export function usePlace(): PlaceUrl {
  return useQueryStates(parsers)[0];
}

export function queryOf(place: ShownPlace | null): PlaceUrl {
  return { cluster: place?.cluster ?? null, import: place?.import ?? null };
}

/** Says whose state is shown and how fresh it is, and offers the others. */
export function PlacePicker({ place, places }: Pick<Rules, 'place' | 'places'>): ReactNode {
  const [, setPlace] = useQueryStates(parsers, { history: 'push' });
  const isWatched = useStatus(({ sources }) => sources.some(({ cluster }) => cluster === place?.cluster));
  const position = places.findIndex((each) => each.cluster === place?.cluster && each.import === place.import);
  const titleOf = ({ cluster, title }: ShownPlace): string => `${cluster === null ? 'import' : 'cluster'} “${title}”`;
  return (
    <span className="flex min-w-0 flex-wrap items-center gap-x-1.5 gap-y-2 text-muted">
      {places.length > Number(place !== null) ? (
        <select
          aria-label="Cluster or import"
          className="field max-w-72 text-ink"
          value={position}
          onChange={({ target }) => setPlace({ ...queryOf(places[Number(target.value)]), decision: null })}
        >
          {position < 0 && <option value={-1}>Choose…</option>}
          {places.map((each, at) => (
            <option key={at} value={at}>
              {titleOf(each)}
            </option>
          ))}
        </select>
      ) : (
        place && <span className="max-w-96 truncate">From the {titleOf(place)},</span>
      )}
      {place && (
        <span>
          {place.cluster === null ? 'imported' : 'last changed'} <Ago time={place.changedAt} />
        </span>
      )}
      {place?.cluster && !isWatched && <Badge tone="warn">no longer watched</Badge>}
    </span>
  );
}
