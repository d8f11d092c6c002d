import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Failures' };
export { FailuresPage as default } from '@/components/failures/FailuresPage';
