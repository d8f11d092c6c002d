import { parseQuantity } from '../kube/quantity';
import type { Labels } from '../kube/selectors';
import { describeTaint, EFFECTS, type Taint } from '../kube/taints';
import type { Features } from './model';
import type { RulesRun } from './runRules';

export const PREFIX = 'feature.node.kubernetes.io/';

export type EntryKind = 'label' | 'annotation' | 'extended resource' | 'taint';

/** One thing that nfd-master, with its default settings, would write to the Node or drop. */
export interface Entry {
  kind: EntryKind;
  /** For a taint, `key=value:effect`. */
  key: string;
  value: string;
  /** The position of the rule that gave it last, or null for a label that a NodeFeature asks for. */
  rule: number | null;
  /** Why it is dropped. */
  dropped: string | null;
}

const NAME = /^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const DOMAIN_PART = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?$/;
const LONGEST_ANNOTATION = 1024;

export function withPrefix(key: string): string {
  return key.includes('/') ? key : PREFIX + key;
}

/** A key that was written with the prefix wins over its bare twin. */
export function withPrefixes(entries: Labels): Labels {
  return new Map([...entries].map(([key, value]) => [withPrefix(key), entries.get(withPrefix(key)) ?? value]));
}

function faultOfKey(kind: EntryKind, key: string): string | null {
  const [domain, name, ...more] = key.split('/');
  if (name === undefined) return 'its key has no prefix';
  const isValid =
    more.length === 0 &&
    NAME.test(name) &&
    domain.length <= 253 &&
    domain.split('.').every((part) => DOMAIN_PART.test(part));
  if (!isValid) return 'its key is not valid in Kubernetes';
  const isUnder = (parent: string): boolean => domain === parent || domain.endsWith(`.${parent}`);
  if (!isUnder('kubernetes.io') || isUnder(PREFIX.slice(0, -1))) return null;
  if (kind !== 'label') return `${domain} is reserved`;
  return isUnder('profile.node.kubernetes.io') ? null : `${domain} is reserved, unless extraLabelNs allows it`;
}

function faultOfValue(kind: EntryKind, value: string): string | null {
  if (kind === 'annotation')
    return new TextEncoder().encode(value).length > LONGEST_ANNOTATION ? 'its value is over 1,024 bytes' : null;
  if (kind === 'extended resource') return parseQuantity(value) === null ? `"${value}" is not a quantity` : null;
  return value === '' || NAME.test(value) ? null : `"${value}" is not a valid label value`;
}

function resolve(reference: string, features: Features): string | undefined {
  const [domain, feature, ...element] = reference.slice(1).split('.');
  return element.length > 0 ? features.get(`${domain}.${feature}`)?.attributes?.get(element.join('.')) : undefined;
}

/** The steps from the rules' raw output to the Node. */
export function publish(direct: Labels, { results, features }: RulesRun): Entry[] {
  const entries = new Map<string, Entry>();
  const add = (kind: EntryKind, given: Labels, rule: number | null): void => {
    if (given.size === 0) return;
    for (const [key, written] of withPrefixes(given)) {
      const value = kind !== 'annotation' && written.startsWith('@') ? resolve(written, features) : written;
      const dropped =
        value === undefined
          ? `${written} is not an attribute of the node`
          : (faultOfKey(kind, key) ?? faultOfValue(kind, value));
      entries.set(`${kind} ${key}`, { kind, key, value: value ?? written, rule, dropped });
    }
  };
  add('label', direct, null);
  results.forEach(({ labels, annotations, extendedResources, taints }, rule) => {
    add('label', labels, rule);
    add('annotation', annotations, rule);
    add('extended resource', extendedResources, rule);
    for (const taint of taints) {
      const key = describeTaint(taint as Taint);
      const hasEffect = EFFECTS.some((effect) => effect === taint.effect);
      const dropped = faultOfKey('taint', taint.key) ?? (hasEffect ? null : `"${taint.effect}" is not an effect`);
      entries.set(`taint ${key}`, { kind: 'taint', key, value: '', rule, dropped });
    }
  });
  return [...entries.values()];
}
