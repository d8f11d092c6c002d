import { describe, expect, it } from 'vitest';
import { readText } from '../testing/builders';
import { node, pod, replay } from '../testing/kube';
import { devices, nodeFeature, reportOn, ruleSet, wants } from '../testing/nfd';
import { PREFIX } from './publish';

const attributes = (elements, feature = 'cpu.model') => ({ attributes: { [feature]: { elements } } });
const INTEL = nodeFeature('n1', devices({ vendor: '8086', class: '0300' }, { vendor: '15b3', class: '0200' }));
const rule = (name, vendor, outputs) => ({ name, matchFeatures: [wants('pci.device', { vendor })], ...outputs });

describe('from rules to the Node', () => {
  it("merges NFD's own namespace first, then by name, and keeps a given rule.matched", () => {
    const objects = [
      nodeFeature('n1', attributes({ id: 'b' }), {}, { name: 'b' }),
      nodeFeature('n1', attributes({ id: 'worker', family: '6' }), {}, { namespace: 'nfd' }),
      nodeFeature('n1', attributes({ id: 'a' }), {}, { name: 'a' }),
      nodeFeature('n1', attributes({ given: 'yes' }, 'rule.matched'), {}, { name: 'c' }),
    ];
    const rules = ruleSet(
      'r',
      { name: 'first' },
      {
        name: 'second',
        matchFeatures: [wants('cpu.model', { id: 'b', family: '6' }), wants('rule.matched', { given: 'yes' })],
      },
    );
    expect(reportOn(...objects, rules).rules[1].isMatch).toBe(true);
  });

  it('orders, prefixes, resolves and drops', () => {
    const labels = {
      twin: 'bare',
      [`${PREFIX}twin`]: 'prefixed',
      id: '@cpu.model.id.long',
      gone: '@cpu.model.none',
      'node-role.kubernetes.io/x': '',
      spaced: 'a b',
      order: 'first',
    };
    const { published } = reportOn(
      nodeFeature('n1', attributes({ 'id.long': '7' }), { labels: { direct: '1', order: 'direct' } }),
      ruleSet('b', {
        name: 'late',
        labels: { order: 'last' },
        extendedResources: { count: '@rule.matched.n', bad: 'x' },
        taints: [{ key: 'bare', effect: 'NoSchedule' }],
      }),
      ruleSet('a', { name: 'early', labels, vars: { n: '4' } }),
    );
    expect(
      Object.fromEntries(published.map(({ key, value, dropped }) => [key.replace(PREFIX, ''), dropped ? null : value])),
    ).toEqual({
      ...{ direct: '1', order: 'last', twin: 'prefixed', id: '7', count: '4' },
      ...{ gone: null, 'node-role.kubernetes.io/x': null, spaced: null, bad: null, 'bare:NoSchedule': null },
    });
  });

  it("lets a group's rules see each other's vars, and no other rule's", () => {
    const featureGroupRules = [
      { name: 'foreign', matchFeatures: [wants('rule.matched', { outer: '1' })] },
      rule('sets', '8086', { vars: { inner: '1' } }),
      { name: 'own', matchFeatures: [wants('rule.matched', { inner: '1' })] },
    ];
    const group = { kind: 'NodeFeatureGroup', metadata: { name: 'g' }, spec: { featureGroupRules } };
    const [{ isMatch, rules }] = reportOn(INTEL, group, ruleSet('r', { name: 'outer', vars: { outer: '1' } })).groups;
    expect([isMatch, ...rules.map((each) => each.isMatch)]).toEqual([true, false, true, true]);
  });
});

const causeOf = (wanted, rules, nodeFields = [], features = [INTEL]) =>
  replay(
    pod('web-0', ...wanted),
    node('n1', ...nodeFields),
    ...features,
    ruleSet('r', ...rules),
  ).replay.blockers[0].cause?.replaceAll(PREFIX, '');
const GPU = [{}, { nodeSelector: { [`${PREFIX}gpu`]: 'true' } }];
const gives = { labels: { gpu: 'true' } };

it.each([
  [
    'a miss',
    [GPU, [rule('nvidia', '10de', gives)]],
    'gpu=true comes from rule nvidia, which wants pci.device vendor 10de; the node has only 15b3, 8086',
  ],
  [
    'no one device',
    [GPU, [{ name: 'r', ...gives, matchFeatures: [wants('pci.device', { vendor: '15b3', class: '0300' })] }]],
    'wants pci.device vendor 15b3; where class is 0300, the node has only 8086',
  ],
  [
    'a match without the label',
    [GPU, [rule('intel', '8086', gives)]],
    'Rule intel matches, and gives gpu=true, but the label is absent from the Node',
  ],
  [
    'an overwrite',
    [GPU, [rule('a', '8086', gives), rule('b', '15b3', { labels: { gpu: 'no' } })]],
    'from rule a, which matches, but a later rule overwrites it. Rule b',
  ],
  [
    'a back-reference',
    [
      GPU,
      [
        rule('base', '10de', { vars: { v: '1' } }),
        { name: 'top', ...gives, matchFeatures: [wants('rule.matched', { v: '1' })] },
      ],
    ],
    'v comes from rule base, which wants pci.device vendor 10de',
  ],
  [
    'an error',
    [
      GPU,
      [
        {
          name: 'r',
          ...gives,
          matchFeatures: [{ feature: 'pci.device', matchExpressions: { vendor: { op: 'Gt', value: ['1'] } } }],
        },
      ],
    ],
    'fails on this node: not a number "15b3"',
  ],
  [
    'an unsupported template',
    [GPU, [rule('r', '8086', { labelsTemplate: 'gpu={{ now }}' })]],
    'unsupported template: whyhere does not support a function "now", so its result is unknown',
  ],
  [
    'a missing prefix',
    [[{}, { nodeSelector: { gpu: 'true' } }], [rule('intel', '8086', gives)]],
    'NFD adds that prefix by default',
  ],
  ['no features', [GPU, [rule('nvidia', '10de', gives)], [], []], 'cannot be tried: The input holds no NodeFeature'],
  [
    'a resource',
    [[{ 'example.com/gpu': '1' }], [rule('nvidia', '10de', { extendedResources: { 'example.com/gpu': '1' } })]],
    'example.com/gpu comes from rule nvidia, which wants',
  ],
  [
    'a taint',
    [
      [],
      [rule('rdma', '15b3', { taints: [{ key: 'a.b/c', effect: 'NoSchedule' }] })],
      [{}, {}, { taints: [{ key: 'a.b/c', effect: 'NoSchedule' }] }],
    ],
    'a.b/c:NoSchedule comes from rule rdma, which matches on pci.device vendor 15b3',
  ],
])('why-not follows %s to its root', (_, given, cause) => {
  expect(causeOf(...given)).toContain(cause);
});

it('claims no cause for a label that no rule governs', () => {
  expect(
    causeOf([{}, { nodeSelector: { disk: 'ssd' } }], [rule('any', '10de', { labelsTemplate: '{{ .x }}=1' })]),
  ).toBeUndefined();
});

it('claims no result or label for a rule that reads an unsupported template', () => {
  const reader = {
    name: 'reader',
    labels: { plain: 'true' },
    matchFeatures: [{ feature: 'rule.matched', matchExpressions: { gpu: { op: 'DoesNotExist' } } }],
  };
  const rules = [rule('a', '8086', { vars: { a: 'b' } }), rule('r', '8086', { varsTemplate: 'gpu={{ now }}' }), reader];
  const report = reportOn(INTEL, ruleSet('set', ...rules));
  expect(report.rules[2]).toMatchObject({ unknown: true, why: expect.stringContaining('cannot run') });
  expect(report.published).toEqual([]);
});

it('warns of a value that the cluster would refuse for want of quotes', async () => {
  const warningsOf = async (vendor) => (await readText(JSON.stringify(ruleSet('set', rule('r', vendor))))).warnings;
  expect(await warningsOf('0300')).toEqual([]);
  expect(await warningsOf(300)).toEqual([
    expect.stringContaining(
      'put spec.rules[0].matchFeatures[0].matchExpressions.vendor.value[0] and its like in quotes',
    ),
  ]);
});
