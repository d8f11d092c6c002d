import * as z from 'zod';

const count = z.int();
const texts = z.record(z.string(), z.string());
const pairs = z.array(z.tuple([z.string(), z.string()]));

export const placeQuerySchema = z
  .strictObject({
    cluster: z.string().describe("a cluster's state"),
    import: z.coerce.number().int().describe("an import's"),
    decision: z.string().describe('that of the cluster or import that this decision came from'),
  })
  .partial();

const placeSchema = z.object({
  cluster: z.string().nullable(),
  import: z.int().nullable(),
  title: z.string(),
  changedAt: z.string(),
});

const placed = {
  place: placeSchema.nullable().describe('Null where the archive has no such state, or you may not list its nodes.'),
  places: z.array(placeSchema),
};

export const STANDINGS = ['matches', 'near', 'error', 'unknown', 'far'] as const;

const ruleCountsSchema = z.object({
  id: z.string(),
  name: z.string(),
  object: z.string(),
  isOfGroup: z.boolean(),
  gives: z.array(z.string()),
  counts: z.record(z.enum(STANDINGS), count).describe('A node is near if one expression fails.'),
});

export const rulesSchema = z.object({
  ...placed,
  nodes: count,
  gap: z.string().nullable().describe('Why rules or features are missing.'),
  rules: z.array(ruleCountsSchema),
});

export const standingsSchema = z.object({
  groups: z.array(z.object({ standing: z.enum(STANDINGS), why: z.string(), nodes: z.array(z.string()) })),
});

const findingSchema = z.object({
  node: z.string(),
  area: z.string(),
  component: z.string(),
  setting: z.string(),
  expected: z.string(),
  detected: z.string(),
  fix: z.string(),
});

export const validationSchema = z.object({
  ...placed,
  selection: z.string(),
  checks: z.array(
    z.object({
      name: z.string(),
      about: z.string(),
      state: z.enum(['passed', 'failed', 'unknown']),
      findings: z.array(findingSchema),
      unknown: z.array(z.object({ why: z.string(), nodes: z.array(z.string()) })),
      notes: z.array(z.string()),
    }),
  ),
});

const termsSchema = z.array(
  z.object({
    feature: z.string(),
    ofInstances: z.boolean(),
    checks: z.array(
      z.object({
        element: z.string().nullable(),
        wanted: z.string(),
        found: z.string(),
        holds: z.boolean(),
        error: z.string().optional(),
      }),
    ),
  }),
);

const ruleReportSchema = z.object({
  name: z.string(),
  object: z.string(),
  isMatch: z.boolean(),
  error: z.string().optional(),
  unknown: z.literal(true).optional(),
  labels: texts,
  annotations: texts,
  vars: texts,
  extendedResources: texts,
  taints: z.array(z.object({ key: z.string(), value: z.string(), effect: z.string() }).partial()).readonly(),
  why: z.string().optional(),
  trace: z.object({ all: termsSchema, any: z.array(termsSchema) }).optional(),
});

const topologySchema = z.object({
  policy: z.string(),
  scope: z.string(),
  zones: z.array(z.object({ name: z.string(), free: pairs })),
});

export const nodeSchema = z.object({
  ...placed,
  features: z.array(
    z.object({
      name: z.string(),
      flags: z.array(z.string()).nullable(),
      attributes: pairs.nullable(),
      instances: z.array(pairs),
    }),
  ),
  rules: z.array(ruleReportSchema),
  groups: z.array(z.object({ name: z.string(), isMatch: z.boolean(), rules: z.array(ruleReportSchema) })),
  published: z.array(
    z.object({
      kind: z.string(),
      key: z.string(),
      value: z.string(),
      rule: z.string().nullable(),
      dropped: z.string().nullable(),
      onNode: z.boolean().nullable(),
    }),
  ),
  topology: topologySchema.nullable(),
  findings: z.array(findingSchema),
});

export type PlaceQuery = z.output<typeof placeQuerySchema>;
export type ShownPlace = z.output<typeof placeSchema>;
export type Standing = (typeof STANDINGS)[number];
export type Rules = z.output<typeof rulesSchema>;
export type Standings = z.output<typeof standingsSchema>;
export type ValidationReport = z.output<typeof validationSchema>;
export type NodeDetails = z.output<typeof nodeSchema>;
