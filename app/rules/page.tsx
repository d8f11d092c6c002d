import type { Metadata } from 'next';

export const metadata: Metadata = { title: 'Feature rules' };
export { RulesPage as default } from '@/components/nodes/RulesPage';
