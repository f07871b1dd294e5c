import { keyOf } from '../core/bytes.js';
import { hashItems } from '../core/hash.js';
import { Recent } from '../core/recent.js';

const CAPACITY = 16;

/** Remembers what `make` gave for the inputs used last. The inputs must be public. */
export function recent<T>(make: (...inputs: Uint8Array[]) => T): (...inputs: Uint8Array[]) => T {
  const made = new Recent<T>(CAPACITY);
  return (...inputs) => made.obtain(keyOf(hashItems(inputs)), () => make(...inputs));
}
