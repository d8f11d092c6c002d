import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { fetchApi } from '@/lib/api/fetchApi';
import { withQuery } from '@/lib/api/paths';
import { countsSchema, type Counts } from '@/lib/api/responses';
import { LIVE } from '../shell/status';
import type { ListFilter } from './url';
import { DRIFT_REFRESH_MS } from './useRows';

export function useCounts(filter: Partial<ListFilter>): UseQueryResult<Counts> {
  return useQuery({
    queryKey: [LIVE, 'counts', filter],
    queryFn: ({ signal }) => fetchApi(countsSchema, withQuery('/counts', filter), { signal }),
    placeholderData: keepPreviousData,
    refetchInterval: DRIFT_REFRESH_MS,
  });
}
