import type { Decision } from '../model';

/** How good one copy of a record is. */
export interface Quality {
  valid: boolean;
  richness: number | null;
  isDraft: boolean;
  watched: boolean;
  kept: boolean;
}

export function qualityOf({ error, richness, draft, kept }: Decision): Quality {
  return { valid: error?.kind !== 'invalid-record', richness, isDraft: draft !== null, watched: false, kept };
}

/**
 * Whether a differing copy of a record replaces the one held. Evidence is never lost to an invalid or poorer copy, as
 * when History drops an explanation. A record and its own export are equals. A file overrules neither a cluster
 * nor "Keep".
 */
export function supersedes(next: Quality, held: Quality): boolean {
  if (next.valid !== held.valid) return next.valid;
  if (next.richness !== held.richness) return (next.richness ?? 0) > (held.richness ?? 0);
  return next.isDraft === held.isDraft && (next.watched || !(held.watched || held.kept));
}
