import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readText } from '../testing/builders';
import { CORPUS, corpusJson, corpusPath } from '../testing/corpus';
import { reportOn, nodeFeature, ruleSet } from '../testing/nfd';

const comparable = ({ isMatch, error, labels, annotations, vars, taints, extendedResources }) => ({
  ...{ isMatch, labels, annotations, vars, taints, extendedResources },
  // The rest of a template's error is Go's wording.
  error: error?.replace(/^(failed to \w+ template):.*/s, '$1'),
});

describe.skipIf(!CORPUS)("NFD's own results, with failFast as in a cluster", () => {
  it.each(corpusJson('nfd/rule-cases.json', []))('$name', ({ rule, features, expected, expectedFailFast }) => {
    const [result] = reportOn(nodeFeature('n1', features), ruleSet('rules', rule)).rules;
    expect(comparable(result)).toEqual(comparable(expectedFailFast ?? expected));
    const holds = (terms) => terms.every(({ checks }) => checks.every((check) => check.holds));
    const { all, any } = result.trace;
    if (![...all, ...any.flat()].some(({ checks }) => checks.some(({ error }) => error)) && !result.error)
      expect(holds(all) && (any.length === 0 || any.some(holds))).toBe(result.isMatch);
  });

  it('reads every sample, or skips it by name', async () => {
    for (const folder of ['nfd/samples', 'numa/samples'])
      for (const name of readdirSync(corpusPath(folder)))
        expect((await readText(readFileSync(corpusPath(`${folder}/${name}`), 'utf8'))).warnings, name).toEqual([]);
  });
});
