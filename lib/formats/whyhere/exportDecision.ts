import { EXPORT_FORMAT, type ExportedDecision } from '../../decision/exportSchema';
import { Mark, type Decision, type Step } from '../../decision/model';
import { explain } from '../../explain/explain';
import { SURVIVED, type Explanation, type Standings } from '../../explain/types';
import { whyNot, type WhyNot } from '../../explain/whyNot';

/** Without a prototype, so that a host named `__proto__` is a key like any other. */
function byHost<T>(hosts: string[], valueOf: (host: number) => T | undefined): Record<string, T> {
  const map: Record<string, T> = Object.create(null);
  for (let host = 0; host < hosts.length; host++) {
    const value = valueOf(host);
    if (value !== undefined) map[hosts[host]] = value;
  }
  return map;
}

function orNull(value: number): number | null {
  return Number.isNaN(value) ? null : value;
}

export function finalScoresOf(
  { hosts }: Decision,
  { finalScores, removedBy }: Standings,
): Record<string, number | null> {
  return byHost(hosts, (host) => (removedBy[host] === SURVIVED ? orNull(finalScores[host]) : undefined));
}

export function deletedHostsOf({ hosts, steps }: Decision, { removedBy }: Standings): Record<string, string[]> {
  return byHost(hosts, (host) => (removedBy[host] === SURVIVED ? undefined : [steps[removedBy[host]].name]));
}

function exportStep(hosts: string[], step: Step): ExportedDecision['steps'][number] {
  const { name, marks, scores, activations, reasons, ...facts } = step;
  const scored = (column: Float64Array): Record<string, number | null> =>
    byHost(hosts, (host) => (marks[host] === Mark.Scored ? orNull(column[host]) : undefined));
  return {
    name,
    ...facts,
    scores: scored(scores),
    ...(activations && { activations: scored(activations) }),
    rejected: byHost(hosts, (host) => (marks[host] === Mark.Rejected ? (reasons.get(host) ?? []) : undefined)),
  };
}

export function exportDecision(decision: Decision, explanation: Explanation = explain(decision)): ExportedDecision {
  const { hosts, input, steps, trimmed, recorded, error, ...facts } = decision;
  const hostName = (host: number): string => hosts[host];
  const stepName = (step: number): string => steps[step].name;
  const { totals } = recorded;
  return {
    ...facts,
    outcome: explanation.outcome,
    error: error?.message ?? null,
    errorKind: error?.kind ?? null,
    input: byHost(hosts, (host) => orNull(input[host])),
    steps: steps.map((step) => exportStep(hosts, step)),
    trimmed: trimmed.map(hostName),
    recorded: {
      outcome: recorded.outcome,
      ranking: recorded.ranking.map(hostName),
      totals: totals && byHost(hosts, (host) => orNull(totals[host]) ?? undefined),
    },
    explanation: {
      verdict: explanation.verdict,
      winner: explanation.winner === null ? null : hosts[explanation.winner],
      tiedWith: explanation.tiedWith.map(hostName),
      gap: explanation.gap,
      certainty: explanation.certainty,
      finalScores: finalScoresOf(decision, explanation),
      deletedHosts: deletedHostsOf(decision, explanation),
      stepImpacts: explanation.stepImpacts.map((impact, step) => ({
        step: stepName(step),
        ...impact,
        scoreBefore: orNull(impact.scoreBefore),
        scoreAfter: orNull(impact.scoreAfter),
        scoreDelta: orNull(impact.scoreDelta),
      })),
      criticalSteps: explanation.criticalSteps.map(stepName),
      undecidableSteps: explanation.undecidableSteps.map(stepName),
    },
  };
}

function exportWhyNot({ steps }: Decision, { rejections, parts, ...answer }: WhyNot): object {
  return {
    ...answer,
    rejections: rejections.map(({ step, reasons }) => ({ step: steps[step].name, reasons })),
    parts: parts.map(({ step, lead }) => ({ step: step === null ? null : steps[step].name, lead })),
  };
}

/** The export document, a decision a line. */
export async function* writeExport(
  decisions: AsyncIterable<Decision> | Iterable<Decision>,
  whyNotHost?: string,
): AsyncGenerator<string> {
  yield `{"format":"${EXPORT_FORMAT}","decisions":[`;
  let separator = '\n';
  for await (const decision of decisions) {
    const explanation = explain(decision);
    const asked =
      whyNotHost === undefined ? {} : { whyNot: exportWhyNot(decision, whyNot(decision, explanation, whyNotHost)) };
    yield separator + JSON.stringify({ ...exportDecision(decision, explanation), ...asked });
    separator = ',\n';
  }
  yield '\n]}\n';
}
