import type { Decision } from '../decision/model';
import { splitLead } from './hostFacts';
import type { Findings } from './types';

/** Tags such as `critical:binpack`, `weight:binpack=0.5` and `tie`, by which decisions are counted and found. */
export function rolesOf({ steps, evidence }: Decision, findings: Findings): string[] {
  const roles = new Set(findings.tiedWith.length > 0 ? ['tie'] : []);
  if (findings.outcome === 'no-host' && findings.lastRemovingStep === null) roles.add('unexplained');
  steps.forEach(({ name, multiplier, kind }, step) => {
    // A summary lists a step only when it removed hosts, which would skew every share.
    if (evidence === 'summary') return;
    roles.add(`ran:${name}`);
    if (kind === 'filter') roles.add(`filter:${name}`);
    if (findings.removedCounts[step] > 0) roles.add(`removes:${name}`);
    if (findings.stepImpacts[step]?.promotedToFirst) roles.add(`promotes:${name}`);
    if (findings.criticalSteps.includes(step)) roles.add(`critical:${name}`);
    if (findings.undecidableSteps.includes(step)) roles.add(`undecidable:${name}`);
    if (kind !== 'filter' && multiplier !== null) roles.add(`weight:${name}=${multiplier}`);
  });
  return [...roles];
}

/** What a win is owed to: `input` or `step:NAME`, whichever gave the most against the runner-up, or why neither did. */
export function driverOf(decision: Decision, { winner, runnerUp, tiedWith, certainty, splitKnown }: Findings): string {
  if (winner === null) return '';
  if (certainty === 'perfect') return 'only-candidate';
  if (tiedWith.length > 0) return 'tie';
  if (runnerUp === null || !splitKnown) return 'not-recorded';
  const { step } = splitLead(decision, winner, runnerUp).reduce((a, b) => (b.lead > a.lead ? b : a));
  return step === null ? 'input' : `step:${decision.steps[step].name}`;
}

export function driverLabel(driver: string): string {
  const labels = new Map([
    ['input', 'the input'],
    ['tie', 'a tie'],
    ['only-candidate', 'being the only candidate'],
    ['not-recorded', 'something not recorded'],
  ]);
  return labels.get(driver) ?? driver.replace(/^step:/, '');
}
