import type { ReactNode } from 'react';
import { counted } from '@/lib/explain/words';

export function Warnings({ warnings, count = warnings.length }: { warnings: string[]; count?: number }): ReactNode {
  if (count === 0) return null;
  return (
    <details className="basis-full">
      <summary className="w-fit py-1 text-warn">{counted(count, 'warning')}</summary>
      <ul className="list-inside list-disc text-xs wrap-anywhere text-muted">
        {warnings.map((warning, position) => (
          <li key={position}>{warning}</li>
        ))}
        {count > warnings.length && <li>and {count - warnings.length} more</li>}
      </ul>
    </details>
  );
}
