import { Mark, type Step } from '../../decision/model';

/**
 * Whether each step saw only the survivors. A removed host that reappears proves that they did not. One that is missing
 * from a later step that gives scores shows that they did. With neither, it is as `usually` for the record's era.
 */
export function ranInSequence(steps: Step[], hostCount: number, usually: boolean): boolean {
  const removed = new Uint8Array(hostCount);
  let anyRemoved = false;
  let scoredAfterRemoval = false;
  for (const { marks, scores, activations } of steps) {
    scoredAfterRemoval ||= anyRemoved && (activations ?? scores).some((score) => score !== 0);
    for (let host = 0; host < hostCount; host++) {
      if (marks[host] !== Mark.Scored) {
        removed[host] = 1;
        anyRemoved = true;
      } else if (removed[host]) return false;
    }
  }
  return scoredAfterRemoval || usually;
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
