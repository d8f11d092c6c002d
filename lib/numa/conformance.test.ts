import { describe, expect, it } from 'vitest';
import { parseSelector } from '../kube/selectors';
import { evidenceOf } from '../replay/evidenceOf';
import { CORPUS, corpusJson } from '../testing/corpus';
import { node, pod } from '../testing/kube';
import { clusterOf, topology } from '../testing/nfd';
import { fingerprintOf } from './fingerprint';
import { findMisfit } from './fit';
import { toReport, validate } from './validate';
import { parseValidators } from './validation';

const cases = corpusJson('numa/validator-cases.json', { validate: [], requested: [], fingerprint: [] });

function objectsOf({ nodes, kubeletConfigs = {}, nrtNames = [], pods = [], unsyncedNodes = [] }) {
  const own = (name) => ({ matchLabels: { own: name } });
  return [
    ...nodes.flatMap((name) => [
      node(name, { own: name }),
      { kind: 'MachineConfigPool', metadata: { name, labels: { own: name } }, spec: { nodeSelector: own(name) } },
      { nodeName: name, fingerprintExpected: 'a', fingerprintComputed: 'a' },
    ]),
    ...Object.entries(kubeletConfigs).map(([name, kubeletConfig]) => ({
      kind: 'KubeletConfig',
      metadata: { name },
      spec: { machineConfigPoolSelector: own(name), kubeletConfig },
    })),
    ...nrtNames.map((name) => topology(name, 'pod', [])),
    ...pods.map(({ namespace, name, nodeName, phase }) =>
      pod(name, {}, { nodeName }, { metadata: { namespace }, status: { phase } }),
    ),
    pod('elsewhere-0'),
    node('unselected'),
    ...unsyncedNodes.map((nodeName) => ({ nodeName, fingerprintExpected: 'a', fingerprintComputed: 'b' })),
  ];
}

describe.skipIf(!CORPUS)("upstream's own results", () => {
  it.each(corpusJson('numa/fit-cases.json', []))(
    'fit: $name',
    ({ scope, qos, nodeAllocatable, zonesAvailable, podSpec, expected }) => {
      const cluster = clusterOf(
        node('n1', {}, nodeAllocatable),
        topology('n1', scope, zonesAvailable),
        pod('web-0', {}, podSpec),
      );
      const { demand } = cluster.all('Pod').get('shop/web-0');
      const misfit = findMisfit(
        demand,
        cluster.all('NodeResourceTopology').get('n1'),
        cluster.all('Node').get('n1').allocatable,
      );
      expect({ fits: !misfit, message: misfit?.message, qos: demand.qos }).toEqual({ ...expected, qos });
    },
  );

  it.each(cases.validate)('validate: $name', ({ input, expected }) => {
    const cluster = clusterOf(...objectsOf(input));
    if (input.nrtCrdMissing) cluster.unreadable.set('NodeResourceTopology', 'missing');
    expect(toReport(validate(evidenceOf(cluster), parseSelector('own'), input.validators))).toEqual(expected);
  });

  it.each(cases.requested)('validators: "$input"', ({ input, expected }) => {
    if (expected.error) expect(() => parseValidators(input)).toThrow(expected.error);
    else expect(parseValidators(input)).toEqual(expected.validators);
  });

  it.each(cases.fingerprint)('fingerprint: $name', ({ pods, expected }) => {
    expect(fingerprintOf(pods.map(({ namespace, name }) => `${namespace}/${name}`))).toBe(expected);
  });
});
