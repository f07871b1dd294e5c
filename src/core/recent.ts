import { equalBytes } from './bytes.js';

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

function allEqual(a: Uint8Array[], b: Uint8Array[]): boolean {
  let i = 0;
  while (i < a.length && i < b.length && equalBytes(a[i], b[i])) i++;
  return i === a.length && i === b.length;
}

/** Remembers what `make` gave for the few inputs used last, which must be public. A hit leaves no garbage. */
export function recent<T>(make: (...inputs: Uint8Array[]) => T, capacity = 16): (...inputs: Uint8Array[]) => T {
  const entries: { inputs: Uint8Array[]; value: T }[] = [];
  return (...inputs) => {
    let i = 0;
    while (i < entries.length && !allEqual(entries[i].inputs, inputs)) i++;
    const entry = entries[i] ?? { value: make(...inputs), inputs: inputs.map((input) => input.slice()) };
    for (i = Math.min(i, capacity - 1); i > 0; i--) entries[i] = entries[i - 1];
    entries[0] = entry;
    return entry.value;
  };
}
