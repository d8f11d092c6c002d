import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Sources' };
export { SourcesPage as default } from '@/components/sources/SourcesPage';
