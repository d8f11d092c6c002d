import { entry, schedulingDecision } from '../../lib/testing/builders';

export const FAILED_VM = '9f1d5c2e-7b3a-4e61-8d20-5a6c1f0b42e9';

const at = (hour, id) => ({
  id,
  requestedAt: `2026-03-01T${hour}:00:00Z`,
  availabilityZone: 'az-1',
  flavor: { name: 'small' },
});
const input = { n1: 0.5, n2: 0.25, n3: 0.75, n4: 0 };
const noHost = [
  ['in_zone', { n1: 0, n2: 0, n3: 0 }],
  ['is_enabled', { n1: 0, n2: 0, n4: 0 }],
  ['has_capacity', {}],
];

export const placedOn = (host, fields) =>
  entry({ n1: 0, n2: 0, n3: 0 }, [['binpack', { n1: 0, n2: 0, n3: 0, [host]: 0.75 }]], fields);

/** A small fleet with one of each kind of result. */
export const FLEET = [
  schedulingDecision(FAILED_VM, entry(input, noHost, at('10', 'req-failed'))),
  schedulingDecision('vm-also-failed', entry(input, noHost, at('11', 'req-also'))),
  schedulingDecision('vm-other-failure', entry(input, [['in_zone', {}]], at('12', 'req-other'))),
  schedulingDecision('vm-nothing-offered', entry({}, [], at('13', 'req-empty'))),
  schedulingDecision('vm-tie', entry({ n1: 1, n2: 1, n3: 0 }, [], at('14', 'req-tie'))),
  schedulingDecision(
    'vm-placed',
    entry(
      input,
      [
        ['in_zone', { n1: 0, n2: 0, n4: 0 }],
        ['has_capacity', { n1: 0, n2: 0, n4: 0 }],
        ['binpack', { n1: 0.1, n2: 0.5, n3: 0, n4: 0 }],
      ],
      at('15', 'req-placed'),
    ),
  ),
  schedulingDecision(
    'vm-loop',
    placedOn('n1', at('16', 'req-a')),
    placedOn('n2', at('17', 'req-b')),
    placedOn('n1', at('19', 'req-c')),
  ),
];

export function manyVms(count, prefix = 'vm') {
  const start = Date.parse('2026-02-01T00:00:00Z');
  return Array.from({ length: count }, (_, number) =>
    schedulingDecision(
      `${prefix}-${number}`,
      placedOn(`n${(number % 3) + 1}`, { requestedAt: new Date(start + number * 60_000).toISOString() }),
    ),
  );
}
