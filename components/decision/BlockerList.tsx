import type { ReactNode } from 'react';
import type { Step } from '@/lib/decision/model';

export function BlockerList({
  blockers,
  steps,
}: {
  blockers: { step: number; text: string }[];
  steps: Step[];
}): ReactNode {
  return (
    <ul className="flex flex-col gap-0.5">
      {blockers.map(({ step, text }, position) => (
        <li key={position} className="wrap-anywhere">
          <span aria-hidden className="pr-1.5 font-bold text-bad">
            ✕
          </span>
          {text}{' '}
          <span title={steps[step].description ?? undefined} className="pl-1 font-mono text-xs text-muted">
            {steps[step].name}
          </span>
        </li>
      ))}
    </ul>
  );
}
