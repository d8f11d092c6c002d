import { schedulingDecisionFormat } from './cortex/schedulingDecision';
import type { Format } from './Format';

export const FORMATS: Format[] = [schedulingDecisionFormat];
