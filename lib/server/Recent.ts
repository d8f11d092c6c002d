/** Answers that are shared for a short time, even while they are being made. A failure is not kept. */
export class Recent<Value> {
  private readonly entries = new Map<string, { expires: number; value: Promise<Value> }>();

  constructor(
    private readonly lifeMs: number,
    private readonly most: number,
  ) {}

  get(key: string, make: () => Promise<Value>): Promise<Value> {
    // They all live equally long, so the oldest come first.
    for (const [old, { expires }] of this.entries) {
      if (expires > performance.now() && this.entries.size <= this.most) break;
      this.entries.delete(old);
    }
    const known = this.entries.get(key);
    if (known) return known.value;
    const entry = { expires: performance.now() + this.lifeMs, value: make() };
    this.entries.set(key, entry);
    entry.value.catch(() => this.entries.get(key) === entry && this.entries.delete(key));
    return entry.value;
  }
}
