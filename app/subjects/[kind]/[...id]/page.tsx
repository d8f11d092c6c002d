import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { HistoryPage } from '@/components/history/HistoryPage';

export const metadata: Metadata = { title: 'History' };

export default async function Page({
  params,
}: {
  params: Promise<{ kind: string; id: string[] }>;
}): Promise<ReactNode> {
  const { kind, id } = await params;
  return <HistoryPage subject={{ kind: decodeURIComponent(kind), id: id.map(decodeURIComponent).join('/') }} />;
}
