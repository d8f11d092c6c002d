import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { fetchApi } from '@/lib/api/fetchApi';
import { subjectPath, withQuery } from '@/lib/api/paths';
import { historySchema, type History } from '@/lib/api/responses';
import type { Subject } from '@/lib/decision/model';
import type { Summary } from '@/lib/decision/summary';
import { LIVE, useHasSeveralClusters } from '../shell/status';

export function useHistory(subject: Subject, cluster: string | null = null): UseQueryResult<History> {
  return useQuery({
    queryKey: [LIVE, 'history', subject, cluster],
    queryFn: ({ signal }) => fetchApi(historySchema, withQuery(subjectPath(subject), { cluster }), { signal }),
    // Some records do not name their workload, and those are no one's history.
    enabled: subject.id !== '',
  });
}

/** Two clusters can each have a Pod of one name, and those are two workloads. */
export function useHistoryCluster({ cluster }: Summary): string | null {
  return useHasSeveralClusters() ? cluster : null;
}

export function useHistoryPath(summary: Summary): string {
  return withQuery(subjectPath(summary.subject), { cluster: useHistoryCluster(summary) });
}
