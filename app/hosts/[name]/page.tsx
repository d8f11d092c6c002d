import type { Metadata } from 'next';
import type { ReactNode } from 'react';
import { HostPage } from '@/components/host/HostPage';

export const metadata: Metadata = { title: 'Host' };

export default async function Page({ params }: { params: Promise<{ name: string }> }): Promise<ReactNode> {
  return <HostPage name={decodeURIComponent((await params).name)} />;
}
