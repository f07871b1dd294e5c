import { toHex } from '../core/bytes.js';

const CAPACITY = 16;

/** Remembers what `make` gave for the inputs used last. The inputs must be public. */
export function recent<T>(make: (...inputs: Uint8Array[]) => T): (...inputs: Uint8Array[]) => T {
  const made = new Map<string, T>();
  return (...inputs) => {
    const name = inputs.map(toHex).join();
    const value = made.get(name) ?? make(...inputs);
    made.delete(name);
    made.set(name, value);
    if (made.size > CAPACITY) made.delete(made.keys().next().value as string);
    return value;
  };
}
