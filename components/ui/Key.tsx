import clsx from 'clsx';
import type { ReactNode } from 'react';

export function Key({ children, className }: { children: string; className?: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className={clsx('pointer-events-none rounded border bg-raised px-1.5 font-mono text-xs text-muted', className)}
    >
      {children}
    </kbd>
  );
}
