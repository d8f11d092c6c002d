import fc from 'fast-check';
import { expect, it } from 'vitest';
import { describeShortage, formatAmount, toAmount } from './amounts';
import { parseThousandths } from './quantity';

it.each([
  ['0.5Gi', 536_870_912_000n],
  ['1.1Gi', 1_181_116_006_400n],
  ['5e-1', 500n],
  ['1e3', 1_000_000n],
  ['0.0001', 1n],
  ['+.5', 500n],
  ['100Ei', 100_000n * 2n ** 60n],
  ['-1', null],
  ['1GB', null],
  ['1e999999999', null],
  ['', null],
])('%s is %s thousandths', (quantity, thousandths) => expect(parseThousandths(quantity)).toBe(thousandths));

it('a formatted amount reads back as no more than it was, and within 1%', () =>
  fc.assert(
    fc.property(
      fc.constantFrom('cpu', 'memory', 'example.com/gpu'),
      fc.integer({ min: 0, max: 2 ** 46 }),
      (resource, amount) => {
        const back = toAmount(resource, parseThousandths(formatAmount(resource, amount)));
        expect(back).toBeLessThanOrEqual(amount);
        expect(back).toBeGreaterThanOrEqual(amount * 0.99);
      },
    ),
  ));

it('a shortage that rounding would hide is given as the difference', () => {
  expect(describeShortage('cpu', 4000, 1500)).toBe('needs 4 CPU, 1.5 free');
  expect(describeShortage('memory', 2 ** 30 + 1, 2 ** 30)).toBe('needs 1Gi memory, 1 more than is free');
});
