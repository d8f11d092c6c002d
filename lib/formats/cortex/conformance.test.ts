import { describe, expect, it } from 'vitest';
import { certaintyOfGap } from '../../explain/certainty';
import { explain } from '../../explain/explain';
import { rankSurvivors } from '../../explain/hostFacts';
import { decisionOf, decisionsOf } from '../../testing/builders';
import { CORPUS, corpusJson } from '../../testing/corpus';
import { exportDecision } from '../whyhere/exportDecision';
import { computeStatus } from './status';

const asJson = (value) => JSON.parse(JSON.stringify(value));
const reference = corpusJson('cortex/reference-cases.json', []);
const upstream = corpusJson('cortex/upstream-cases.json', {
  reconcile: [],
  findWinner: [],
  ranking: [],
  certainty: [],
  stepImpacts: [],
});

describe.skipIf(!CORPUS)("Cortex's controller", () => {
  it('has all 300 reference cases', () => expect(reference).toHaveLength(300));

  it.each(reference)('reference case $name', ({ resource, expected }) => {
    const { results, decisionCount, ...status } = asJson(computeStatus(resource));
    const explanations = decisionsOf(resource).map((decision) => asJson(exportDecision(decision).explanation));
    const actual = results.map((result, at) => {
      const { winner, stepImpacts, criticalSteps, certainty, gap } = explanations[at];
      return { ...result, winner, stepImpacts, criticalSteps, certainty, gap };
    });
    expect({ ...status, results: actual }).toEqual(asJson(expected));
    expect(decisionCount).toBe(expected.results.length);
  });

  it.each(upstream.reconcile)('upstream case $name', ({ resource, expected }) => {
    const { results = [], resultCount, ...rest } = expected;
    const status = asJson(computeStatus(resource));
    expect(status).toMatchObject(rest);
    if (resultCount !== undefined) expect(status.results).toHaveLength(resultCount);
    results.forEach(({ descriptionContains = [], finalScoreCount, ...fields }, at) => {
      const result = status.results[at];
      for (const [name, value] of Object.entries(fields)) expect(result[name]).toEqual(value);
      for (const part of descriptionContains) expect(result.description).toContain(part);
      if (finalScoreCount !== undefined) expect(Object.keys(result.finalScores)).toHaveLength(finalScoreCount);
    });
  });

  it.each(upstream.findWinner)('winner of $name', ({ scores, acceptedWinners }) => {
    expect(acceptedWinners).toContain(exportDecision(decisionOf(scores)).explanation.winner ?? '');
  });

  it.each(upstream.ranking)('ranking %#', ({ scores, order }) => {
    const decision = decisionOf(scores);
    expect(rankSurvivors(decision, explain(decision)).map((host) => decision.hosts[host])).toEqual(order);
  });

  it.each(upstream.certainty)('certainty of a gap of $gap', ({ gap, level }) =>
    expect(certaintyOfGap(gap)).toBe(level),
  );

  it.each(upstream.stepImpacts)('step impacts of $name', ({ input, outputs, expected }) => {
    const decision = decisionOf(
      input,
      outputs.map(({ step, activations }) => [step, activations]),
    );
    expect(exportDecision(decision).explanation.stepImpacts).toMatchObject(expected);
  });
});
