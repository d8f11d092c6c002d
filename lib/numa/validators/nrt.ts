import { unknownFor, type Evidence, type Selection, type Verdict } from '../validation';

export function nrt(evidence: Evidence, selection: Selection | string): Verdict {
  const failed = (setting: string, expected: string, detected: string, fix: string): Verdict => ({
    findings: [{ node: '', area: 'cluster', component: 'NodeResourceTopology', setting, expected, detected, fix }],
    unknown: [],
    notes: [],
  });
  if (evidence.isAbsent('NodeResourceTopology'))
    return failed(
      'installed',
      'true',
      'false',
      'Install the NodeResourceTopology CRD and a topology exporter, as the NUMA operator does.',
    );
  const gap = evidence.gap('NodeResourceTopology');
  if (gap && (!evidence.fromFiles || typeof selection === 'string')) return unknownFor(gap);
  const published = evidence.all('NodeResourceTopology');
  if (published.size === 0) {
    const fix = `Check that the topology exporter's Pods run${evidence.fromFiles ? ', or add the noderesourcetopologies to the input' : ''}.`;
    return failed('items', '> 0', '0', fix);
  }
  if (typeof selection === 'string') return unknownFor(selection);
  if (selection.isAssumed)
    return unknownFor('Nothing says which nodes should publish a topology, so none can be found missing');

  const names = new Set(selection.nodes.map(({ name }) => name));
  const list = (all: string[]): string => all.slice(0, 5).join(', ') + (all.length > 5 ? ' and more' : '');
  const [missing, extra] = [
    [...names].filter((name) => !published.has(name)),
    [...published.keys()].filter((name) => !names.has(name)),
  ];
  const advice = [
    missing.length > 0 && `Check the topology exporter on ${list(missing)}.`,
    extra.length > 0 && `Choose ${list(extra)} too, or delete the topology of any that has left NUMA-aware scheduling.`,
  ].filter((text) => text !== false);
  if (published.size !== names.size)
    return failed('items', String(names.size), String(published.size), advice.join(' '));
  // Upstream compares only the counts.
  return {
    findings: [],
    unknown: [],
    notes: advice.length > 0 ? [`The counts agree, but not the names. ${advice.join(' ')}`] : [],
  };
}
