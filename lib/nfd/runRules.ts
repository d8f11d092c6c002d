import type { Engine } from './Engine';
import { BACK_REFERENCE, type Features, type Result } from './model';

export interface RulesRun {
  /** In the rules' order. */
  results: Result[];
  /** With everything that the rules fed back. */
  features: Features;
}

/** Runs the rules in turn, each seeing the labels and vars of those before. `inspect` sees the features that a rule saw. */
export function runRules(
  engines: readonly Engine[],
  discovered: Features,
  inspect?: (position: number, result: Result, features: Features) => void,
): RulesRun {
  const features = new Map(discovered);
  const given = features.get(BACK_REFERENCE);
  const fedBack = new Map(given?.attributes);
  let hasRun = false;
  const results = engines.map((engine, position) => {
    const result = engine.run(features);
    inspect?.(position, result, features);
    if (result.error !== undefined) return result;
    if (!hasRun) features.set(BACK_REFERENCE, { flags: null, instances: [], ...given, attributes: fedBack });
    hasRun = true;
    for (const [key, value] of result.labels) fedBack.set(key, value);
    for (const [key, value] of result.vars) fedBack.set(key, value);
    return result;
  });
  return { results, features };
}
