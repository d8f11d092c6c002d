'use client';

import type { ReactNode } from 'react';
import { DeadEnd } from '@/components/ui/states';

export default function PageError({ error }: { error: Error }): ReactNode {
  return (
    <DeadEnd title="This page failed">
      <p>{error.message}</p>
      <button className="button self-start" onClick={() => location.reload()}>
        Reload
      </button>
    </DeadEnd>
  );
}
