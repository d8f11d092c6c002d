import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { callApi } from '@/lib/api/fetchApi';
import { decisionPath } from '@/lib/api/paths';
import { unpackDecision } from '@/lib/decision/pack';
import { explain } from '@/lib/explain/explain';
import type { Explained } from './featured';

/** A decision with its numbers. It is fetched again only when `version` changes. */
export function useExplained(id: string | null, version?: unknown): UseQueryResult<Explained> {
  return useQuery({
    queryKey: ['decision', id, version],
    queryFn: async ({ signal }) => {
      const response = await callApi(`${decisionPath(id!)}/packed`, { signal });
      const decision = unpackDecision(new Uint8Array(await response.arrayBuffer()));
      return { decision, explanation: explain(decision) };
    },
    enabled: id !== null,
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });
}
