import { equalBytes } from '../core/bytes.js';
import { keyOf, storedBytes, ttlOf } from './arguments.js';
import type { Store } from './store.js';

const FIRST_SWEEP = 1024;

/** A store for one thread of one process. It forgets everything when that ends. */
export function memoryStore(): Store {
  const values = new Map<string, Uint8Array>();
  const expiries = new Map<string, number>();
  let nextSweep = FIRST_SWEEP;

  const drop = (key: string): void => {
    values.delete(key);
    expiries.delete(key);
  };

  const live = (key: string): Uint8Array | undefined => {
    const expiry = expiries.get(key);
    if (expiry !== undefined && expiry <= Date.now()) drop(key);
    return values.get(key);
  };

  // No timer, which would keep a process alive: sweep each time the number of expiring keys has doubled.
  const sweep = (): void => {
    for (const key of expiries.keys()) live(key);
    nextSweep = Math.max(FIRST_SWEEP, 2 * expiries.size);
  };

  return {
    async add(key, value, options) {
      const bytes = storedBytes(value);
      const ttlMs = ttlOf(options);
      if (live(keyOf(key))) return false;
      values.set(key, bytes);
      if (ttlMs !== undefined) expiries.set(key, Date.now() + ttlMs);
      if (expiries.size >= nextSweep) sweep();
      return true;
    },

    async get(key) {
      return live(keyOf(key))?.slice();
    },

    async remove(key, value) {
      const expected = storedBytes(value);
      const held = live(keyOf(key));
      if (!held || !equalBytes(held, expected)) return false;
      drop(key);
      return true;
    },

    async *list(prefix) {
      keyOf(prefix);
      for (const key of [...values.keys()].filter((candidate) => candidate.startsWith(prefix))) {
        const value = live(key);
        if (value) yield [key, value.slice()];
      }
    },
  };
}
