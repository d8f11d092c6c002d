import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { PipelinePage } from '@/components/pipeline/PipelinePage';

export const metadata: Metadata = { title: 'Pipeline' };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  return <PipelinePage name={decodeURIComponent((await params).name)} />;
}
