import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { TimeRange, type Range } from './TimeRange';

const parsers = { from: parseAsString, to: parseAsString };

export function useRange(): [Range, (range: Range) => void] {
  const [range, setRange] = useQueryStates(parsers, { history: 'push' });
  return [range, (next) => void setRange(next)];
}

/** A page about many decisions, with its time range in the URL. */
export function RangePage({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  const [range, setRange] = useRange();
  return (
    <div className="page">
      <div className="flex flex-wrap items-center gap-2">
        <h1 className="mr-auto text-base font-semibold wrap-anywhere">{title}</h1>
        <TimeRange {...range} onChange={setRange} />
      </div>
      {children}
    </div>
  );
}
