import type { Bytes } from './bytes.js';
import { fail } from './errors.js';
import { hookOf, viewOf } from './input.js';

export type Random = (length: number) => Bytes;

const MOST_PER_CALL = 65536;

/** Fills `out` from the system generator. */
export function fillRandom(out: Bytes): Bytes {
  if (typeof globalThis.crypto?.getRandomValues !== 'function') {
    fail('unavailable', 'crypto.getRandomValues is missing: load a polyfill backed by the system generator first');
  }
  const { length } = out;
  if (length <= MOST_PER_CALL) return crypto.getRandomValues(out);
  for (let at = 0; at < length; at += MOST_PER_CALL) crypto.getRandomValues(out.subarray(at, at + MOST_PER_CALL));
  return out;
}

export const systemRandom: Random = (length) => fillRandom(new Uint8Array(length));

/** The system generator, or the `unsafeRandom` option with its output checked. */
export function randomSource(unsafeRandom: ((length: number) => Uint8Array) | undefined): Random {
  if (unsafeRandom === undefined) return systemRandom;
  hookOf(unsafeRandom, 'unsafeRandom');
  return (length) => {
    const bytes = viewOf(unsafeRandom(length));
    if (bytes?.length !== length) fail('invalid-argument', `unsafeRandom(${length}) must return ${length} bytes`);
    return new Uint8Array(bytes);
  };
}
