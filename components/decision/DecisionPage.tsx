'use client';

import { useQuery } from '@tanstack/react-query';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { ApiFailure, callApi, fetchApi } from '@/lib/api/fetchApi';
import { decisionPath } from '@/lib/api/paths';
import { unpackDecision } from '@/lib/decision/pack';
import { summarySchema, type Summary } from '@/lib/decision/summary';
import { explain } from '@/lib/explain/explain';
import { LIVE } from '../shell/status';
import { Notice } from '../ui/Notice';
import { Failure, Loading } from '../ui/states';
import type { Explained } from './featured';
import { Heading } from './Heading';
import { VerdictCard } from './VerdictCard';

const loadEvidence = (): Promise<typeof import('./Evidence')> => import('./Evidence');
const Evidence = dynamic(() => loadEvidence().then((module) => module.Evidence), { ssr: false });

async function fetchExplained(id: string, signal: AbortSignal): Promise<Explained> {
  const [response] = await Promise.all([callApi(`${decisionPath(id)}/packed`, { signal }), loadEvidence()]);
  const decision = unpackDecision(new Uint8Array(await response.arrayBuffer()));
  return { decision, explanation: explain(decision) };
}

export function DecisionPage({ initial }: { initial: Summary }): ReactNode {
  const { data: summary, error: summaryError } = useQuery({
    queryKey: [LIVE, 'summary', initial.id],
    queryFn: ({ signal }) => fetchApi(summarySchema, `${decisionPath(initial.id)}/summary`, { signal }),
    initialData: initial,
  });
  const {
    data: explained,
    error,
    refetch,
  } = useQuery({
    // The numbers are fetched again only if a richer record of the attempt has arrived.
    queryKey: ['decision', summary.id, summary.verdict, summary.evidence, summary.warnings],
    queryFn: ({ signal }) => fetchExplained(summary.id, signal),
    staleTime: Infinity,
    gcTime: 0,
    structuralSharing: false,
  });

  return (
    <div className="page">
      <Heading summary={summary} explained={explained} />
      {summaryError instanceof ApiFailure && summaryError.status === 404 && (
        <Notice tone="warn">
          This decision has just left the archive. It stays on screen until you leave the page.
        </Notice>
      )}
      <VerdictCard summary={summary} explained={explained} />
      {explained && <Evidence {...explained} />}
      {!explained &&
        (error ? (
          <Failure what="the scores" error={error} retry={refetch} />
        ) : (
          <Loading what="the scores" className="h-96 border bg-surface" />
        ))}
    </div>
  );
}
