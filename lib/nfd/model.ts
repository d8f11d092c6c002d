import type { Labels } from '../kube/selectors';

export type Elements = ReadonlyMap<string, string>;

/** One name can be of several types at once. A null is a type that it does not have. */
export interface Feature {
  flags: ReadonlySet<string> | null;
  attributes: Elements | null;
  instances: readonly Elements[];
}

export type Features = ReadonlyMap<string, Feature>;

export interface NodeFeature {
  key: string;
  name: string;
  namespace: string;
  /** Null where the object lacks the label that names its node. */
  nodeName: string | null;
  features: Features;
  /** Asked for directly, with no rule. */
  labels: Labels;
}

export interface Expression {
  op: string;
  values: readonly string[];
  type: string;
}

export interface Term {
  /** As typed, which is how templates see it. */
  feature: string;
  /** By element, in name order. */
  expressions: readonly (readonly [string, Expression])[] | null;
  nameExpression: Expression | null;
}

/** The effect is not checked until the taint is published. */
export interface RuleTaint {
  key: string;
  value: string;
  effect: string;
}

export interface Outputs {
  labels: Labels;
  vars: Labels;
  annotations: Labels;
  extendedResources: Labels;
  taints: readonly RuleTaint[];
}

export interface Rule extends Outputs {
  name: string;
  /** The NodeFeatureRule or NodeFeatureGroup that holds it. */
  object: string;
  all: readonly Term[];
  any: readonly (readonly Term[])[];
  labelsTemplate: string;
  varsTemplate: string;
}

export interface RuleSet {
  key: string;
  rules: readonly Rule[];
}

export interface Result extends Outputs {
  isMatch: boolean;
  error?: string;
  /** whyhere could not run its template, so what the cluster makes of the rule is not known. */
  unsupported?: true;
}

/** What makes NFD skip a rule, in NFD's words. */
export class RuleError extends Error {}

/** What NFD may well do, and whyhere cannot. */
export class Unsupported extends Error {}

export const BACK_REFERENCE = 'rule.matched';
