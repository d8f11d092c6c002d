import type { Selector } from '../kube/selectors';
import { selectNodes } from './selectNodes';
import {
  unknownFor,
  VALIDATORS,
  type Evidence,
  type Finding,
  type Selection,
  type Validator,
  type Verdict,
} from './validation';
import { k8scfg } from './validators/k8scfg';
import { nrt } from './validators/nrt';
import { podst } from './validators/podst';
import { schedcache } from './validators/schedcache';

export interface Validation {
  /** How the nodes were chosen, or why none could be. */
  selection: string;
  checks: (Verdict & { name: Validator; about: string; state: 'passed' | 'failed' | 'unknown' })[];
}

type Check = (evidence: Evidence, selection: Selection | string) => Verdict;

function onNodes(check: (evidence: Evidence, selection: Selection) => Verdict): Check {
  return (evidence, selection) => {
    if (typeof selection === 'string') return unknownFor(selection);
    return selection.nodes.length > 0
      ? check(evidence, selection)
      : unknownFor(`No node is chosen by ${selection.how}`);
  };
}

const CHECKS: Record<Validator, [about: string, Check]> = {
  k8scfg: ['Is the kubelet set up for NUMA alignment?', onNodes(k8scfg)],
  nrt: ['Does every node publish its topology?', nrt],
  podst: ['Is every Pod on the nodes running?', onNodes(podst)],
  schedcache: ["Is the scheduler's view in sync?", schedcache],
};

const ORDER = ['node', 'area', 'component', 'setting'] as const;

function inOrder(a: Finding, b: Finding): number {
  const field = ORDER.find((name) => a[name] !== b[name]);
  return field === undefined ? 0 : a[field] < b[field] ? -1 : 1;
}

export function validate(evidence: Evidence, selector: Selector, wanted: readonly string[] = VALIDATORS): Validation {
  const selection = selectNodes(evidence, selector);
  const checks = VALIDATORS.filter((name) => wanted.includes(name)).map((name): Validation['checks'][number] => {
    const [about, check] = CHECKS[name];
    const { findings, unknown, notes } = check(evidence, selection);
    const state = findings.length > 0 ? 'failed' : unknown.length > 0 ? 'unknown' : 'passed';
    return { name, about, state, findings: findings.sort(inOrder), unknown, notes };
  });
  if (typeof selection === 'string') return { selection: `${selection}.`, checks };
  const { length } = selection.nodes;
  return { selection: `${length} ${length === 1 ? 'node is' : 'nodes are'} chosen by ${selection.how}.`, checks };
}

/** Upstream's Report. It has no word for a check that could not be made, so `unknown` is added where there is one. */
export function toReport({ checks }: Validation): { succeeded: boolean; errors?: object[]; unknown?: object[] } {
  const errors = checks
    .flatMap(({ findings }) => findings)
    .sort(inOrder)
    .map(({ fix: _fix, ...result }) => result);
  const unknown = checks.flatMap((check) => check.unknown.map((each) => ({ validator: check.name, ...each })));
  return {
    succeeded: errors.length + unknown.length === 0,
    ...(errors.length > 0 && { errors }),
    ...(unknown.length > 0 && { unknown }),
  };
}
