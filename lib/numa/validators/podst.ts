import type { Evidence, Selection, Verdict } from '../validation';

export function podst(evidence: Evidence, { nodes }: Selection): Verdict {
  const names = new Set(nodes.map(({ name }) => name));
  const idle = [...evidence.all('Pod').values()].filter(
    ({ nodeName, phase }) => names.has(nodeName ?? '') && phase !== 'Running',
  );
  const gap = evidence.gap('Pod');
  return {
    findings: idle.map(({ nodeName, id, phase, finished }) => ({
      node: nodeName!,
      area: 'kubelet',
      component: 'pod',
      setting: id,
      expected: 'Running',
      detected: phase,
      fix: finished
        ? 'Delete the Pod, or give its Job a ttlSecondsAfterFinished: the kubelet and the scheduler may disagree on counting it.'
        : 'See with kubectl describe why it does not run, or delete it.',
    })),
    unknown: gap ? [{ why: gap, nodes: [] }] : [],
    notes: [],
  };
}
