import { decisionFormat } from './cortex/decision';
import { historyFormat } from './cortex/history';
import { RunAssembler } from './cortex/log/RunAssembler';
import { pipelineFormat } from './cortex/pipeline';
import { schedulingDecisionFormat } from './cortex/schedulingDecision';
import type { Format, LogAssembler } from './Format';

export const FORMATS: Format[] = [schedulingDecisionFormat, pipelineFormat, decisionFormat, historyFormat];

export function createLogAssembler(): LogAssembler {
  return new RunAssembler();
}
