import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'NUMA validation' };
export { ValidationPage as default } from '@/components/nodes/ValidationPage';
