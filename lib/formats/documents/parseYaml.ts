import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from 'js-yaml';
import { LIMITS } from '../../decision/limits';
import { InputError } from './InputError';
import { nestedTooDeep } from './refusals';

const schema = CORE_SCHEMA.withTags(mergeTag);

export function parseYaml(text: string): unknown[] {
  let documents: unknown[];
  try {
    // The parser counts a scalar as a level, so the exact limit is checked afterwards.
    documents = loadAll(text, { schema, maxDepth: LIMITS.nesting + 2, maxTotalMergeKeys: LIMITS.aliasedValues });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark && { line: error.mark.line + 1, column: error.mark.column + 1 };
    throw /maxDepth/.test(error.reason)
      ? nestedTooDeep(place)
      : new InputError(`not valid YAML: ${error.reason}.`, { place });
  }
  checkExpansion(documents);
  return documents;
}

/** An alias is cheap to parse but is read in full each time it occurs, so it is the expanded size that is bounded. */
function checkExpansion(documents: unknown[]): void {
  const seen = new WeakSet<object>();
  let aliased = 0;
  const walk = (value: unknown, depth: number): void => {
    if (typeof value !== 'object' || value === null) return;
    if (depth > LIMITS.nesting) throw nestedTooDeep();
    const children = Object.values(value);
    if (seen.has(value)) aliased += children.length + 1;
    if (aliased > LIMITS.aliasedValues) {
      throw new InputError(
        `its YAML aliases expand past the limit of ${LIMITS.aliasedValues.toLocaleString('en')} values.`,
      );
    }
    seen.add(value);
    for (const child of children) walk(child, depth + 1);
  };
  for (const document of documents) walk(document, 1);
}
