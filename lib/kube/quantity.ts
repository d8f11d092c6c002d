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
