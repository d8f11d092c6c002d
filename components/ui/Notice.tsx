import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONES, type Tone } from './Badge';

const ICONS = { plain: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

interface Props {
  tone: Tone;
  /** Spans the window, below the header. */
  banner?: boolean;
  action?: ReactNode;
  children: ReactNode;
}

export function Notice({ tone, banner, action, children }: Props): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === 'bad' ? 'alert' : undefined}
      className={clsx(
        'flex items-start gap-2',
        banner ? 'border-b px-4 py-1.5 lg:px-6' : 'rounded-md px-3 py-2',
        TONES[tone],
      )}
    >
      <Icon className="mt-0.5 size-3.5 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere text-ink">{children}</div>
      {action}
    </div>
  );
}
