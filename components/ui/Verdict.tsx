import type { ReactNode } from 'react';
import type { Summary } from '@/lib/decision/summary';

/** The verdict, with its subject in bold: the winner, or what went wrong. */
export function Verdict({ verdict, winner }: Pick<Summary, 'verdict' | 'winner'>): ReactNode {
  const lead = winner !== null && verdict.startsWith(winner) ? winner : (/^[^:,]+(?=[:,])/.exec(verdict)?.[0] ?? '');
  return (
    <>
      <strong className="font-semibold">{lead}</strong>
      {verdict.slice(lead.length)}
    </>
  );
}
