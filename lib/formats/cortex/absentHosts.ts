import { Mark, type Step } from '../../decision/model';

/**
 * Cortex ran these steps on all hosts at once, so each step that lacks a host objects to it. The exception is a record
 * in which no removed host ever reappears, not even in a later step that gives scores: those steps saw only survivors.
 */
export function ranInSequence(steps: Step[], hostCount: number): boolean {
  const removed = new Uint8Array(hostCount);
  let anyRemoved = false;
  let scoredAfterRemoval = false;
  for (const { marks, scores } of steps) {
    scoredAfterRemoval ||= anyRemoved && scores.some((score) => score !== 0);
    for (let host = 0; host < hostCount; host++) {
      if (marks[host] !== Mark.Scored) {
        removed[host] = 1;
        anyRemoved = true;
      } else if (removed[host]) return false;
    }
  }
  return scoredAfterRemoval;
}

/** In all of Cortex's formats, a step removes a host by leaving it out. */
export function markAbsentHosts(steps: Step[], hostCount: number, inSequence: boolean): void {
  const removed = new Uint8Array(hostCount);
  for (const step of steps) {
    const { marks } = step;
    step.saw = inSequence ? 'survivors' : 'all';
    for (let host = 0; host < hostCount; host++) {
      if (marks[host] === Mark.Scored) continue;
      marks[host] = inSequence && removed[host] ? Mark.NotShown : Mark.Rejected;
      removed[host] = 1;
    }
  }
}
