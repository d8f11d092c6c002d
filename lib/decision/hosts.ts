/** JavaScript compares UTF-16 units, which puts emoji before U+E000–U+FFFF. Go compares UTF-8 bytes, which does not. */
export function compareUtf8(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let i = 0; i < shared; i++) {
    if (a.charCodeAt(i) !== b.charCodeAt(i)) return a.codePointAt(i)! - b.codePointAt(i)!;
  }
  return a.length - b.length;
}

/** The position of `name` among sorted hosts, or -1. */
export function findHost(hosts: readonly string[], name: string): number {
  let low = 0;
  let high = hosts.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const order = compareUtf8(hosts[middle], name);
    if (order === 0) return middle;
    if (order < 0) low = middle + 1;
    else high = middle - 1;
  }
  return -1;
}
