import type { Metadata } from 'next';
import { notFound } from 'next/navigation';
import type { ReactNode } from 'react';
import { DecisionPage } from '@/components/decision/DecisionPage';
import { findSummary } from '@/lib/archive/lookUp';
import { subjectLabel } from '@/lib/explain/labels';
import { getRuntime } from '@/lib/server/runtime';

interface Props {
  params: Promise<{ id: string }>;
}

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  const summary = await findSummary(getRuntime().db, (await params).id);
  return { title: summary ? subjectLabel(summary) : 'Decision not found', description: summary?.verdict };
}

// Only the summary is read here, so the verdict is on screen as fast for 5,000 hosts as for five.
export default async function Page({ params }: Props): Promise<ReactNode> {
  const summary = (await findSummary(getRuntime().db, (await params).id)) ?? notFound();
  return <DecisionPage key={summary.id} initial={summary} />;
}
