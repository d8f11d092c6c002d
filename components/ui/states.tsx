import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Notice } from './Notice';

export function Loading({ what, className }: { what: string; className?: string }): ReactNode {
  return (
    <div role="status" className={clsx('grid min-h-24 place-items-center rounded-lg text-muted', className)}>
      Loading {what}…
    </div>
  );
}

export function Failure({ what, error, retry }: { what: string; error: Error; retry(): unknown }): ReactNode {
  const action = (
    <button className="link" onClick={() => retry()}>
      Try again
    </button>
  );
  return (
    <Notice tone="bad" action={action}>
      Could not load {what}. {error.message}
    </Notice>
  );
}

/** A whole page that has nothing to show but where to go next. */
export function DeadEnd({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="mx-auto mt-20 flex w-full max-w-xl flex-col gap-3 px-4 text-[0.875rem] wrap-anywhere">
      <h1 className="text-xl font-semibold">{title}</h1>
      {children}
    </div>
  );
}
