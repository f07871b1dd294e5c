import type { Bytes } from '../core/bytes.js';
import type { Store } from './store.js';
import { takenYetEmpty } from './witness.js';

/** Writes unless the key is taken, and returns what it holds then. */
export async function settle(store: Store, key: string, make: () => Bytes, ttlMs?: number): Promise<Uint8Array> {
  const held = await store.get(key);
  if (held) return held;
  const value = make();
  if (await store.add(key, value, ttlMs === undefined ? undefined : { ttlMs })) return value;
  return (await store.get(key)) ?? takenYetEmpty();
}
