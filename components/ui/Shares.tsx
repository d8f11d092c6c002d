import Link from 'next/link';
import type { ReactNode } from 'react';
import { formatCount } from '@/lib/explain/words';
import { Wrappable } from './Name';

/** Neither 0% for some, nor 100% for nearly all. */
export function formatShare(count: number, total: number): string {
  const percent = total === 0 ? 0 : (count / total) * 100;
  return percent > 0 && percent < 1 ? '<1%' : percent > 99 && percent < 100 ? '>99%' : `${Math.round(percent)}%`;
}

export function ShareBar({ count, total }: { count: number; total: number }): ReactNode {
  return (
    <span aria-hidden className="block h-2 rounded-xs bg-raised">
      {count > 0 && (
        <span
          className="block h-full min-w-0.5 rounded-xs bg-accent/70"
          style={{ width: `${Math.min((count / total) * 100, 100)}%` }}
        />
      )}
    </span>
  );
}

/** Counts with their share of a total. Each links to the decisions behind it. */
export function Shares({
  label,
  total,
  rows,
}: {
  label: string;
  total: number;
  rows: { name: string; count: number; href: string }[];
}): ReactNode {
  return (
    <ul aria-label={label}>
      {rows.map(({ name, count, href }) => (
        <li key={href}>
          <Link
            href={href}
            prefetch={false}
            className="-mx-2 grid grid-cols-[minmax(0,3fr)_minmax(2rem,2fr)_3rem_2.75rem] items-center gap-x-3 rounded px-2 py-1 tabular-nums hover:bg-raised/60"
          >
            <span className="wrap-anywhere">
              <Wrappable>{name}</Wrappable>
            </span>
            <ShareBar count={count} total={total} /> <span className="link text-right">{formatCount(count)}</span>{' '}
            <span className="text-right text-muted">{formatShare(count, total)}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
