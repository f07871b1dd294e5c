// What needs no backend: comparing, resizing and drawing big-endian integers. No branch depends on a value, except in
// `trim` and `bitLength`.
import type { Bytes } from '../../core/bytes.js';
import type { Random } from '../../core/random.js';
import { temporary } from '../../core/scratch.js';
import { type Int, MOST_MODULUS_BYTES } from './arithmetic.js';

export const ZERO: Int = /* @__PURE__ */ Uint8Array.of(0);
export const ONE: Int = /* @__PURE__ */ Uint8Array.of(1);
export const TWO: Int = /* @__PURE__ */ Uint8Array.of(2);

export const bytesFor = (bits: number): number => Math.ceil(bits / 8);

/** Byte `i`, counted from the least significant. */
const byteAt = (a: Int, i: number): number => (i < a.length ? a[a.length - 1 - i] : 0);

export const bitAt = (a: Int, i: number): number => (byteAt(a, i >> 3) >> (i & 7)) & 1;

/** −1, 0 or 1 as a is below, equal to or above b. */
export function compare(a: Int, b: Int): number {
  let borrow = 0;
  let differs = 0;
  for (let i = 0, length = Math.max(a.length, b.length); i < length; i++) {
    const difference = byteAt(a, i) - byteAt(b, i);
    differs |= difference;
    borrow = (difference + borrow) >> 8;
  }
  return borrow | ((differs | -differs) >>> 31);
}

/** A view of a without its leading zeros. */
export function trim(a: Int): Int {
  let at = 0;
  while (at < a.length && a[at] === 0) at++;
  return a.subarray(at);
}

export function bitLength(a: Int): number {
  const digits = trim(a);
  return digits.length === 0 ? 0 : 8 * digits.length + 24 - Math.clz32(digits[0]);
}

/** a mod 256^size. */
export function resize(a: Int, size: number): Bytes {
  const out = temporary(size);
  for (let i = 0; i < size; i++) out[size - 1 - i] = byteAt(a, i);
  return out;
}

/** Sets bit `i` of a in place. */
export function setBit<T extends Int>(a: T, i: number): T {
  a[a.length - 1 - (i >> 3)] |= 1 << (i & 7);
  return a;
}

export const powerOfTwo = (exponent: number): Bytes => setBit(temporary(bytesFor(exponent + 1)), exponent);

/** Uniform in [0, 2^bits). */
export function randomBits(random: Random, bits: number): Bytes {
  const out = random(bytesFor(bits));
  out[0] &= 0xff >> (-bits & 7);
  return out;
}

/** A trimmed copy of a modulus. Schemes refuse a bad one in their own words, so one that gets here is a bug. */
export function modulusCopy(n: Int): Bytes {
  const copy = new Uint8Array(trim(n));
  if (copy.length > MOST_MODULUS_BYTES || bitAt(copy, 0) === 0 || bitLength(copy) < 2) {
    throw new RangeError('a modulus must be odd, at least 3 and at most 4,096 bits long');
  }
  return copy;
}
