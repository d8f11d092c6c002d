import type { Labels } from '../kube/selectors';
import type { Feature, Features, NodeFeature } from './model';
import { withPrefixes } from './publish';

const USUAL_NAMESPACE = 'node-feature-discovery';

export interface Discovered {
  features: Features;
  /** Those that the objects ask for directly, with their prefixes. */
  labels: Labels;
}

const ascending = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

function combine(earlier: Feature, later: Feature): Feature {
  return {
    flags: earlier.flags && later.flags ? new Set([...earlier.flags, ...later.flags]) : (earlier.flags ?? later.flags),
    attributes:
      earlier.attributes && later.attributes
        ? new Map([...earlier.attributes, ...later.attributes])
        : (earlier.attributes ?? later.attributes),
    instances: [...earlier.instances, ...later.instances],
  };
}

/** Folds one node's objects in nfd-master's order. */
export function mergeFeatures(node: string, objects: NodeFeature[]): Discovered {
  // NFD's own namespace goes first. No object says which that is, but its worker names its object after the node.
  const own = objects.some(({ namespace }) => namespace === USUAL_NAMESPACE)
    ? USUAL_NAMESPACE
    : objects.find(({ name }) => name === node)?.namespace;
  const ordered = objects.toSorted(
    (a, b) =>
      Number(b.namespace === own) - Number(a.namespace === own) ||
      ascending(a.name, b.name) ||
      ascending(a.namespace, b.namespace),
  );
  const features = new Map<string, Feature>();
  for (const object of ordered)
    for (const [name, feature] of object.features)
      features.set(name, features.has(name) ? combine(features.get(name)!, feature) : feature);
  return { features, labels: new Map(ordered.flatMap(({ labels }) => [...withPrefixes(labels)])) };
}
