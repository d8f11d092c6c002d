/** The list's facets. Values of one facet are alternatives; different facets must all match. */
export const FACETS = [
  'outcome',
  'lastStep',
  'host',
  'certainty',
  'pipeline',
  'event',
  'zone',
  'flavor',
  'evidence',
  'cluster',
] as const;
export type Facet = (typeof FACETS)[number];

export interface Filter extends Partial<Record<Facet, string[]>> {
  /** Part of a workload id, request id or winning host. */
  q?: string;
  subject?: string;
  kind?: string;
  kept?: boolean;
  import?: number;
  /** A tag such as `critical:binpack` or `tie`. */
  role?: string;
  /** What the win is owed to, such as `input` or `step:binpack`. */
  driver?: string;
  /** A host that was offered, looked for in the latest decisions only, and the step that rejected it. */
  candidate?: string;
  rejectedBy?: string;
  /** Milliseconds since 1970. `from` is included and `to` is not. */
  from?: number;
  to?: number;
}
