import { Matrix, SingularValueDecomposition } from 'ml-matrix';
import { Mark, type Decision, type Step } from '../model';

/** One for each step. Null is unknown. */
export type Multipliers = (number | null)[];

const TOLERANCE = 1e-9;
/** Totals carry about 1e-16 of rounding. A multiplier that magnifies it more than this is not determined. */
const LARGEST_MAGNIFICATION = 1e8;
const RANK_CUTOFF = 1e-13;

/** What the step adds to each host at a multiplier of 1. */
export function unitScores({ activations, scores, marks, transform, kind, saw }: Step): Float64Array {
  if (!activations) return scores;
  const units = new Float64Array(activations.length);
  // Filters that run in sequence are never added.
  if (kind === 'filter' && saw === 'survivors') return units;
  for (let host = 0; host < units.length; host++) {
    if (marks[host] === Mark.Scored)
      units[host] = transform === 'tanh' ? Math.tanh(activations[host]) : activations[host];
  }
  return units;
}

export function scoresAt(units: Float64Array, multiplier: number | null): Float64Array {
  const scores = new Float64Array(units.length);
  // Nothing times an unknown is still nothing. Adding 0 turns -0 into 0.
  for (let host = 0; host < units.length; host++)
    if (units[host] !== 0) scores[host] = units[host] * (multiplier ?? NaN) + 0;
  return scores;
}

/** One equation for each host with a recorded total: total − input = Σ multiplier × unit score. */
export class Equations {
  private readonly hosts: number[] = [];

  constructor(
    private readonly decision: Decision,
    private readonly units: Float64Array[],
  ) {
    decision.recorded.totals?.forEach(
      (total, host) => Number.isNaN(total - decision.input[host]) || this.hosts.push(host),
    );
  }

  holdFor(multipliers: Multipliers): boolean {
    const complete = multipliers.every(
      (multiplier, step) => multiplier !== null || this.units[step].every((unit) => unit === 0),
    );
    return complete && this.hosts.every((host) => Math.abs(this.remainder(host, multipliers)) <= TOLERANCE);
  }

  /** Fills in each unknown that the totals determine. Null if no multipliers at all give these totals. */
  solve(known: Multipliers): Multipliers | null {
    const { hosts, units } = this;
    const unknown = [...known.keys()].filter(
      (step) => known[step] === null && hosts.some((host) => units[step][host] !== 0),
    );
    const fits = (trial: Multipliers): boolean =>
      hosts.every((host) => Math.abs(this.remainder(host, trial)) <= TOLERANCE);
    if (unknown.length === 0) return fits(known) ? known : null;

    const matrix = new Matrix(hosts.map((host) => unknown.map((step) => units[step][host])));
    const {
      diagonal,
      leftSingularVectors: u,
      rightSingularVectors: v,
    } = new SingularValueDecomposition(matrix, { autoTranspose: true });
    const directions = [...diagonal.keys()].filter((at) => diagonal[at] > diagonal[0] * RANK_CUTOFF);
    const sum = (term: (direction: number) => number): number => directions.reduce((total, at) => total + term(at), 0);
    const remainders = hosts.map((host) => this.remainder(host, known));
    const along = diagonal.map(
      (size, at) => remainders.reduce((total, value, row) => total + value * u.get(row, at), 0) / size,
    );

    const fitted = [...known];
    const determined = [...known];
    unknown.forEach((step, column) => {
      const value = (fitted[step] = sum((at) => v.get(column, at) * along[at]));
      // Unless the equations span this unknown wholly, it can be traded against another.
      const spanned = 1 - sum((at) => v.get(column, at) ** 2) < 1e-14;
      const magnification = Math.sqrt(sum((at) => (v.get(column, at) / diagonal[at]) ** 2));
      if (spanned && magnification < LARGEST_MAGNIFICATION) determined[step] = shortest(value, magnification * 1e-14);
    });
    return fits(fitted) ? determined : null;
  }

  private remainder(host: number, multipliers: Multipliers): number {
    const { input, recorded } = this.decision;
    let total = input[host];
    for (let step = 0; step < multipliers.length; step++) total += (multipliers[step] ?? 0) * this.units[step][host];
    return recorded.totals![host] - total;
  }
}

/** People write 0.75, not 0.7500000000000003. */
function shortest(value: number, error: number): number {
  for (let decimals = 0; decimals < 12; decimals++) {
    const rounded = Number(value.toFixed(decimals)) + 0;
    if (Math.abs(rounded - value) <= Math.max(error, 1e-13)) return rounded;
  }
  return value;
}
