import { Random } from '../lib/demo/Random';
import type { KubeObject } from '../lib/kube/resource';
import { Discovery, Rulebook } from '../lib/nfd/Discovery';
import { clusterOf, nodeFeature, ruleSet, wants } from '../lib/testing/nfd';
import { atMost, inTurns, ms, within, type Figure } from './measure';

const named = <T>(count: number, prefix: string, value: (at: number) => T): Record<string, T> =>
  Object.fromEntries(Array.from({ length: count }, (_, at) => [`${prefix}${at}`, value(at)]));

/** About what nfd-worker reports: 60 CPU flags, 120 modules, 1,500 kernel options and 12 PCI devices. */
function nodes(count: number): KubeObject[] {
  const random = new Random(7);
  const options = named(1500, 'OPTION_', (at) => (at % 3 ? 'y' : 'm'));
  return Array.from({ length: count }, (_, number) =>
    nodeFeature(`node-${number}`, {
      flags: {
        'cpu.cpuid': { elements: named(random.pick([50, 60]), 'FLAG', () => ({})) },
        'kernel.loadedmodule': { elements: named(random.pick([100, 120]), 'module', () => ({})) },
      },
      attributes: {
        'kernel.config': { elements: options },
        'kernel.version': { elements: { full: `6.${number % 12}.${number % 97}`, major: '6' } },
        'system.name': { elements: { nodename: `node-${number}` } },
      },
      instances: {
        'pci.device': {
          elements: Array.from({ length: 12 }, () => ({
            attributes: {
              class: random.pick(['0200', '0300', '0b40']),
              vendor: random.pick(['8086', '10de', '15b3']),
              sriov_totalvfs: random.pick(['0', '8', '64']),
            },
          })),
        },
      },
    }),
  );
}

/** Ten sorts of rule in turn, one of them with a template. */
function rules(count: number): object[] {
  const term = (feature: string, element: string, op: string, value: string[] = [], type = ''): object => ({
    feature,
    matchExpressions: { [element]: { op, value, type } },
  });
  return Array.from({ length: count }, (_, at) => ({
    name: `rule-${at}`,
    labels: { [`label-${at}`]: 'true' },
    ...[
      { matchFeatures: [wants('pci.device', { vendor: '10de', class: '0300' })] },
      {
        matchFeatures: [
          term('cpu.cpuid', `FLAG${at % 70}`, 'Exists'),
          term('kernel.loadedmodule', `module${at}`, 'Exists'),
        ],
      },
      { matchFeatures: [term('kernel.version', 'full', 'Ge', [`6.${at % 12}`], 'version')] },
      { matchFeatures: [term('pci.device', 'sriov_totalvfs', 'Gt', [String(at)])] },
      { matchFeatures: [term('kernel.config', `OPTION_${at}`, 'In', ['y'])] },
      { matchFeatures: [term('pci.device', 'vendor', 'InRegexp', ['^(10de|15b3)$'])] },
      {
        matchAny: [
          { matchFeatures: [wants('pci.device', { vendor: '1002' })] },
          { matchFeatures: [term('cpu.cpuid', 'FLAG55', 'Exists')] },
        ],
      },
      { matchFeatures: [term('rule.matched', `label-${at - 7}`, 'IsTrue')] },
      { matchFeatures: [{ feature: 'cpu.cpuid', matchName: { op: 'InRegexp', value: ['^FLAG5[5-9]'] } }] },
      {
        matchFeatures: [wants('pci.device', { class: '0200' })],
        labelsTemplate: `{{ range .pci.device }}nic-${at}-{{ .vendor }}=true\n{{ end }}`,
      },
    ][at % 10],
  }));
}

export async function featureRules(): Promise<Figure[]> {
  const objects = [
    ...clusterOf(...nodes(5000))
      .all('NodeFeature')
      .values(),
  ];
  const evaluating = (ruleCount: number, nodeCount: number): (() => void) => {
    const sets = [
      ...clusterOf(ruleSet('rules', ...rules(ruleCount)))
        .all('NodeFeatureRule')
        .values(),
    ];
    return () => {
      const { engines } = new Rulebook(sets);
      for (const object of objects.slice(0, nodeCount)) Discovery.of(engines, object.name, [object]);
    };
  };
  const [whole, halfRules, halfNodes] = await inTurns(
    3,
    evaluating(100, 5000),
    evaluating(50, 5000),
    evaluating(100, 2500),
  );
  return [
    within('100 feature rules on 5,000 nodes', whole, `${ms(whole / 500)} for 1,000 evaluations`, 2000),
    atMost('The same, against half the rules', whole, halfRules, '50 rules', 2.4),
    atMost('The same, against half the nodes', whole, halfNodes, '2,500 nodes', 2.4),
  ];
}
