import type { Pod } from '../../kube/pod';
import { fingerprintOf, isCounted } from '../fingerprint';
import type { Topology } from '../model';
import type { Evidence, Selection, Verdict } from '../validation';

const WORKER_LABEL = 'node-role.kubernetes.io/worker';
const NOTE =
  'Matching fingerprints show that the topology was computed from the Pods that the API shows. They do not show the scheduler’s own cache, which only its status files do. A brief mismatch is normal.';
const STALE =
  'If it lasts, restart the topology exporter on this node: until the fingerprints agree, the scheduler does not resync it.';

/** What to do, or null if the fingerprints agree. */
function compareFingerprints(topology: Topology, pods: Pod[], countsOnlyRunning: boolean): string | null {
  const counted = pods.filter((pod) => pod.phase !== 'Pending' && isCounted(pod, topology));
  const agrees = (onlyRunning: boolean): boolean =>
    fingerprintOf(counted.flatMap(({ id, phase }) => (onlyRunning && phase !== 'Running' ? [] : id))) ===
    topology.fingerprint;
  if (agrees(countsOnlyRunning)) return null;
  return agrees(!countsOnlyRunning)
    ? 'Delete the finished Pods on this node: the exporter and the scheduler disagree on counting them.'
    : `The topology was computed from other Pods than the API shows. ${STALE}`;
}

export function schedcache(evidence: Evidence, selection: Selection | string): Verdict {
  const statuses = [...evidence.all('SchedulerStatus').values()];
  const topologies = evidence.all('NodeResourceTopology');
  // Upstream covers every worker, whatever is selected.
  const workers = [...evidence.all('Node').values()].filter(({ labels }) => labels.has(WORKER_LABEL));
  const chosen = [...workers, ...(typeof selection === 'string' ? [] : selection.nodes)].map(({ name }) => name);
  const names = [...new Set([...chosen, ...statuses.map(({ nodeName }) => nodeName), ...topologies.keys()])].sort();
  const podsOn = new Map(names.map((name): [string, Pod[]] => [name, []]));
  for (const pod of evidence.all('Pod').values()) podsOn.get(pod.nodeName ?? '')?.push(pod);
  const reported = new Map<string, boolean>();
  for (const { nodeName, synced } of statuses)
    if (synced !== null) reported.set(nodeName, synced && reported.get(nodeName) !== false);
  const countsOnlyRunning = [...evidence.all('NUMAResourcesScheduler').values()].some((each) => each.countsOnlyRunning);

  const verdict: Verdict = { findings: [], unknown: [], notes: [] };
  const cannotTell = (why: string, node: string): unknown =>
    verdict.unknown.find((each) => each.why === why)?.nodes.push(node) ?? verdict.unknown.push({ why, nodes: [node] });
  for (const node of names) {
    const topology = topologies.get(node);
    const gap =
      evidence.gap('NodeResourceTopology') ??
      (topology?.fingerprint ? evidence.gap('Pod') : 'No fingerprint is published');
    let fix: string | null = null;
    if (reported.has(node))
      fix = reported.get(node) ? null : `The scheduler's status file shows it out of sync. ${STALE}`;
    else if (gap) cannotTell(`${gap}, and no status file of the scheduler tells`, node);
    else [fix, verdict.notes] = [compareFingerprints(topology!, podsOn.get(node)!, countsOnlyRunning), [NOTE]];
    if (fix)
      verdict.findings.push({
        node,
        area: 'cluster',
        component: 'scheduler',
        setting: 'cache',
        expected: 'clean',
        detected: 'unsync',
        fix,
      });
  }
  const unlisted = evidence.fromFiles ? null : evidence.gap('Node');
  if (unlisted) verdict.unknown.push({ why: `${unlisted}, so some may be unchecked`, nodes: [] });
  else if (names.length === 0)
    verdict.unknown.push({ why: typeof selection === 'string' ? selection : 'No node is chosen', nodes: [] });
  return verdict;
}
