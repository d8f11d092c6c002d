import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Pipelines' };
export { PipelineListPage as default } from '@/components/pipeline/PipelineListPage';
