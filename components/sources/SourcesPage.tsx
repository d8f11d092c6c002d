'use client';

import type { ReactNode } from 'react';
import { ArchiveCard } from './ArchiveCard';
import { ClusterCard } from './ClusterCard';
import { ImportsCard } from './ImportsCard';

export function SourcesPage(): ReactNode {
  return (
    <div className="page max-w-5xl">
      <h1 className="text-base font-semibold">Sources</h1>
      <ClusterCard />
      <ImportsCard />
      <ArchiveCard />
    </div>
  );
}
