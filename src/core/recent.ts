/** A cache that forgets the entry which has gone unused for longest. */
export class Recent<T> {
  readonly #entries = new Map<string, T>();

  constructor(readonly capacity = Number.POSITIVE_INFINITY) {}

  /** Whether the entry is there. Asking does not count as a use. */
  has(key: string): boolean {
    return this.#entries.has(key);
  }

  get(key: string): T | undefined {
    const value = this.#entries.get(key);
    return value === undefined ? undefined : this.set(key, value);
  }

  set(key: string, value: T): T {
    this.#entries.delete(key);
    this.#entries.set(key, value);
    if (this.#entries.size > this.capacity) this.#entries.delete(this.#entries.keys().next().value as string);
    return value;
  }

  /** The entry, which is made first if there is none. */
  obtain(key: string, make: () => T): T {
    return this.get(key) ?? this.set(key, make());
  }
}
