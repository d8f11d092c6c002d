const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+))(?:([KMGTPE])i|([numkMGTPE])|[eE]([+-]?\d+))?$/;
const POWERS_OF_TEN: Record<string, number> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** The nearest number to a Kubernetes quantity such as `500m`, `32k` or `2Gi`, or null if it is not one. */
export function parseQuantity(quantity: unknown): number | null {
  const match = typeof quantity === 'string' || typeof quantity === 'number' ? QUANTITY.exec(String(quantity)) : null;
  if (!match) return null;
  const [, digits, binary, decimal, exponent] = match;
  const value = binary
    ? Number(digits) * 1024 ** ('KMGTPE'.indexOf(binary) + 1)
    : Number(`${digits}e${decimal ? POWERS_OF_TEN[decimal] : (exponent ?? 0)}`);
  return Number.isFinite(value) ? value : null;
}

/** Kubernetes caps a quantity at 2^63, so a longer exponent can only be a mistake or cost time. */
const LARGEST_EXPONENT = 30;

export function divideUp(amount: bigint, divisor: bigint): bigint {
  return (amount + divisor - 1n) / divisor;
}

/** A quantity in exact thousandths, rounded up as the API server does. Null if it is not one, or is negative. */
export function parseThousandths(quantity: string | number): bigint | null {
  const text = String(quantity).trim();
  const match = text.length <= 2 * LARGEST_EXPONENT ? QUANTITY.exec(text) : null;
  if (!match || Number(match[1]) < 0 || Math.abs(Number(match[4] ?? 0)) > LARGEST_EXPONENT) return null;
  const [, digits, binary, decimal, exponent] = match;
  const [whole, fraction = ''] = digits.replace(/^[+-]/, '').split('.');
  const mantissa = BigInt(whole + fraction) * (binary ? 1024n ** BigInt('KMGTPE'.indexOf(binary) + 1) : 1n);
  const power = 3 - fraction.length + (decimal ? POWERS_OF_TEN[decimal] : Number(exponent ?? 0));
  return power >= 0 ? mantissa * 10n ** BigInt(power) : divideUp(mantissa, 10n ** BigInt(-power));
}
