import type { ReactNode } from 'react';
import { DeadEnd } from '../ui/states';

export function ArchiveAway({ cause }: { cause: string }): ReactNode {
  return (
    <main>
      <meta httpEquiv="refresh" content="5" />
      <DeadEnd title="The archive cannot be read">
        <p>{cause}.</p>
        <p className="text-muted">This page tries again by itself, and your link opens when the archive is back.</p>
      </DeadEnd>
    </main>
  );
}
