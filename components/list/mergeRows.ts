import type { DecisionList } from '@/lib/api/responses';

export interface Rows extends DecisionList {
  /** So many arrived at once that they do not join up with the rows on screen, which were left as they are. */
  behind: boolean;
}

/** Puts a fresh first page on top of the rows on screen. While someone is reading, no older row is taken away. */
export function mergeRows(shown: Rows | undefined, head: DecisionList, reading: boolean): Rows {
  if (!shown || !reading || shown.items.length === 0 || head.nextCursor === null) return { ...head, behind: false };
  const fresh = new Set(head.items.map(({ id }) => id));
  const join = shown.items.findIndex(({ id }) => id === head.items.at(-1)?.id);
  // Unless the head ends on a known row, there may be rows between the two that neither has.
  if (join < 0) return { ...shown, behind: true };
  const older = shown.items.slice(join + 1).filter(({ id }) => !fresh.has(id));
  return {
    items: [...head.items, ...older],
    nextCursor: older.length > 0 ? shown.nextCursor : head.nextCursor,
    behind: false,
  };
}
