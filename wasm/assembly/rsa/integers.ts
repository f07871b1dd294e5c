// Unsigned integers in little-endian 32-bit words. Time depends on lengths alone.
import { allocate } from './memory';

/** Zero bytes after an integer, so that readers of windows and digits may run past its end. */
export const SLACK = 64;

export function wordsFor(bytes: i32): i32 {
  return (bytes + 3) >> 2;
}

export function word(a: usize, i: i32): u64 {
  return <u64>load<u32>(a + 4 * i);
}

/** Turns big-endian bytes into little-endian ones, or back, in place. */
export function reverse(a: usize, bytes: i32): void {
  let high = a + bytes;
  for (; a + 16 <= high; a += 8, high -= 8) {
    const first = load<u64>(a);
    store<u64>(a, bswap(load<u64>(high - 8)));
    store<u64>(high - 8, bswap(first));
  }
  for (; a + 2 <= high; a++, high--) {
    const first = load<u8>(a);
    store<u8>(a, load<u8>(high - 1));
    store<u8>(high - 1, first);
  }
}

/** `count` ≤ 24 bits from bit `at`. */
export function bitsAt(a: usize, at: i32, count: i32): i32 {
  return (load<u32>(a + (at >> 3)) >> (at & 7)) & ((1 << count) - 1);
}

/** a += b & mask, modulo 2^(32·words). */
export function addMasked(a: usize, b: usize, mask: u32, words: i32): void {
  let carry: u64 = 0;
  for (let i = 0; i < words; i++) {
    carry = (carry >> 32) + word(a, i) + (word(b, i) & mask);
    store<u32>(a + 4 * i, <u32>carry);
  }
}

/** a = −a if the mask is set, modulo 2^(32·words). */
export function negateMasked(a: usize, mask: u32, words: i32): void {
  let carry = <u64>(mask & 1);
  for (let i = 0; i < words; i++) {
    carry += word(a, i) ^ mask;
    store<u32>(a + 4 * i, <u32>carry);
    carry >>= 32;
  }
}

/** r ± c·w modulo 2^(32·words), into r. Both r and w have that many words. */
export function mulAdd(r: usize, c: usize, cWords: i32, w: usize, words: i32, subtract: bool): void {
  if (subtract) negateMasked(w, ~0, words);
  for (let i = 0; i < min(cWords, words); i++) {
    const factor = word(c, i);
    let carry: u64 = 0;
    for (let j = i; j < words; j++) {
      carry = (carry >> 32) + (word(r, j) + factor * word(w, j - i));
      store<u32>(r + 4 * j, <u32>carry);
    }
  }
}

/** r = (2r + bit) mod b for r < b, where both have a zero top word. Returns 1 if b was taken off. */
export function shiftIn(r: usize, bit: u32, b: usize, words: i32): u32 {
  let carry = <i64>bit;
  for (let i = 0; i < words; i++) {
    carry += 2 * <i64>word(r, i) - <i64>word(b, i);
    store<u32>(r + 4 * i, <u32>carry);
    carry >>= 32;
  }
  addMasked(r, b, <u32>carry, words);
  return <u32>carry + 1;
}

/** Replaces a by ⌊a / b⌋, bit by bit, and returns the remainder. */
export function divide(a: usize, aBytes: i32, b: usize, bBytes: i32): usize {
  const words = wordsFor(bBytes) + 1;
  const remainder = allocate(4 * words);
  for (let at = aBytes - 1; at >= 0; at--) {
    let byte = <u32>load<u8>(a + at);
    for (let i = 0; i < 8; i++) byte = (byte << 1) | shiftIn(remainder, (byte >> 7) & 1, b, words);
    store<u8>(a + at, byte);
  }
  return remainder;
}

/** a mod each divisor. Divisors run in the inner loop, so that their divisions overlap. */
export function residuesVartime(a: usize, words: i32, divisors: usize, count: i32): usize {
  const residues = allocate(4 * count);
  for (let i = words - 1; i >= 0; i--) {
    for (let j = 0; j < count; j++) {
      store<u32>(residues + 4 * j, <u32>(((word(residues, j) << 32) | word(a, i)) % word(divisors, j)));
    }
  }
  return residues;
}
