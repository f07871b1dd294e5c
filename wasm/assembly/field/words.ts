// Unsigned integers as 32-bit words, lowest first. Everything here is constant-time.

/** A flag is 0 or 1, and is only ever used in arithmetic: `bool` would let the compiler branch on it. */
export type Flag = i32;

export function isZeroFlag(x: u32): Flag {
  return <i32>((<u64>x - 1) >> 63);
}

export function wordAt(a: usize, i: i32): u64 {
  return <u64>load<u32>(a + 4 * i);
}

/** `count` bits from bit `at` on, for a count of at most 32. Reads up to 8 bytes beyond them. */
export function bitsAt(a: usize, at: i32, count: i32): u32 {
  return <u32>((load<u64>(a + (at >> 3)) >> (at & 7)) & (((<u64>1) << count) - 1));
}

/** Reads `length` big-endian bytes into `count` words, and clears the rest of them. */
export function wordsFromBytes(r: usize, count: i32, bytes: usize, length: i32): void {
  for (let i = 0; i < count; i++) {
    const end = length - 4 * i;
    let word: u32 = 0;
    for (let at = max(0, end - 4); at < end; at++) word = (word << 8) | load<u8>(bytes + at);
    store<u32>(r + 4 * i, word);
  }
}

export function wordsToBytes(bytes: usize, a: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<u32>(bytes + 4 * (count - 1 - i), bswap<u32>(load<u32>(a + 4 * i)));
}

/** Packs limbs of `bits` bits, none negative, into `count` words. */
export function wordsFromLimbs(r: usize, count: i32, limbs: usize, bits: i32): void {
  let pending: u64 = 0;
  for (let i = 0, held = 0; i < count; i++, held -= 32, pending >>= 32) {
    for (; held < 32; held += bits, limbs += 4) pending |= wordAt(limbs, 0) << held;
    store<u32>(r + 4 * i, <u32>pending);
  }
}

export function wordsBelow(a: usize, b: usize, count: i32): Flag {
  let borrow: u64 = 0;
  for (let i = 0; i < count; i++) borrow = (wordAt(a, i) - wordAt(b, i) - borrow) >> 63;
  return <i32>borrow;
}

export function wordsAreZero(a: usize, count: i32): Flag {
  let any: u32 = 0;
  for (let i = 0; i < count; i++) any |= load<u32>(a + 4 * i);
  return isZeroFlag(any);
}

/** r += a·b, keeping the lowest `count` words. The words of r above a·b must be zero or beyond `count`. */
export function wordsMulAdd(r: usize, count: i32, a: usize, aCount: i32, b: usize, bCount: i32): void {
  for (let i = 0; i < aCount; i++) {
    const x = wordAt(a, i);
    let carry: u64 = 0;
    for (let j = 0, end = min(bCount, count - i); j < end; j++, carry >>= 32) {
      carry += x * wordAt(b, j) + wordAt(r, i + j);
      store<u32>(r + 4 * (i + j), <u32>carry);
    }
    if (i + bCount < count) store<u32>(r + 4 * (i + bCount), <u32>carry);
  }
}
