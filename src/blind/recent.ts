import { toHex } from '../core/bytes.js';
import { Recent } from '../core/recent.js';

const CAPACITY = 16;

/** Remembers what `make` gave for the inputs used last. The inputs must be public. */
export function recent<T>(make: (...inputs: Uint8Array[]) => T): (...inputs: Uint8Array[]) => T {
  const made = new Recent<T>(CAPACITY);
  return (...inputs) => made.obtain(inputs.map(toHex).join(), () => make(...inputs));
}
