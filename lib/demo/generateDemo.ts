import { MINUTE } from '../decision/time';
import { asSchedulingDecisions } from './asSchedulingDecisions';
import { simulateWeek } from './simulateWeek';

/** An invented Nova fleet's last week, as the JSON Lines that a real one would give. Only its times depend on `now`. */
export function* generateDemo(now: number): Generator<string> {
  for (const resource of asSchedulingDecisions(simulateWeek(Math.floor(now / MINUTE) * MINUTE)))
    yield `${JSON.stringify(resource)}\n`;
}
