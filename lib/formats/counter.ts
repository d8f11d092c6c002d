/** Returns a function that tells how often it has been given a key before. */
export function counter(): (key: string) => number {
  const counts = new Map<string, number>();
  return (key) => {
    const earlier = counts.get(key) ?? 0;
    counts.set(key, earlier + 1);
    return earlier;
  };
}
