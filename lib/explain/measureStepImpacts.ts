import { Mark, type Decision } from '../decision/model';
import type { Standings, StepImpact } from './types';

export function measureStepImpacts({ input, steps, dropped }: Decision, standings: Standings): StepImpact[] {
  const { winner, removedBy, removedCounts } = standings;
  if (winner === null) return [];

  // A removed host sinks to -Infinity, so "nobody is above the winner" is one comparison a host.
  const running = input.slice();
  for (const host of dropped) if (host !== winner) running[host] = -Infinity;
  const isFirst = (): boolean => {
    const own = running[winner];
    for (let host = 0; host < running.length; host++) if (!(running[host] <= own)) return false;
    return true;
  };
  const isBehind = (): boolean => {
    const own = running[winner];
    for (let host = 0; host < running.length; host++) if (running[host] > own) return true;
    return false;
  };

  let behind = isBehind();
  return steps.map(({ marks, scores }, step) => {
    const scoreBefore = running[winner];
    for (let host = 0; host < running.length; host++) {
      if (marks[host] === Mark.Scored) running[host] += scores[host];
      else if (marks[host] === Mark.Rejected && host !== winner) running[host] = -Infinity;
    }
    const first = isFirst();
    const promotedToFirst = behind && first;
    behind = !first && isBehind();
    return {
      scoreBefore,
      scoreAfter: running[winner],
      scoreDelta: running[winner] - scoreBefore,
      competitorsRemoved: removedCounts[step] - (removedBy[winner] === step ? 1 : 0),
      promotedToFirst,
    };
  });
}
