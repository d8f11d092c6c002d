import type { ReactNode } from 'react';
import type { HostStatus } from '@/lib/explain/whyNot';
import { Badge, type Tone } from '../ui/Badge';

const TONES: Partial<Record<HostStatus, Tone>> = { chosen: 'good', tied: 'warn', rejected: 'bad' };

export function HostStatusBadge({ status }: { status: HostStatus }): ReactNode {
  return <Badge tone={TONES[status]}>{status === 'chosen' ? 'first' : status.replace('-', ' ')}</Badge>;
}
