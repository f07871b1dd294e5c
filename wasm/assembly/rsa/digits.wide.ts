// The digits of a residue and their Montgomery product, in the wide build. digits.ts has the same exports.
//
// Digits are of 58 bits, and only the top one is signed. Products go band by band, each of BAND rows.
import {
  BAND,
  BLOCK_SIZE,
  bandMul,
  bandReduce,
  bandSquare,
  DIGIT_BITS,
  lastBandSquare,
  tabulateBlock,
} from 'generated/bands';
import { allocate } from './memory';

const MASK: i64 = ((<i64>1) << DIGIT_BITS) - 1;
const BAND_SIZE = 8 * BAND;

/** Bytes of a residue. */
export let size = 0;
/** log₂ R. */
export let rBits = 0;

/** The table of n, and −1/n modulo the radix. */
let n: usize = 0;
let inverse: usize = 0;
/** Twice `size` bytes, which are zero between products. */
let sums: usize = 0;
/** The table of the operand in hand. */
let table: usize = 0;
/** The offset of a table's last block. */
let last = 0;

function tableSize(): i32 {
  return last + BLOCK_SIZE + BAND_SIZE;
}

/** Chooses an R of at least `bits` bits, and makes room for the constants of `setModulus`. */
export function allocateConstants(bits: i32): void {
  const bands = (bits + BAND * DIGIT_BITS - 1) / (BAND * DIGIT_BITS);
  size = bands * BAND_SIZE;
  rBits = bands * BAND * DIGIT_BITS;
  last = (bands - 1) * BLOCK_SIZE;
  n = allocate(tableSize() + 8);
  inverse = n + tableSize();
}

export function allocateScratch(): void {
  sums = allocate(2 * size);
  table = allocate(tableSize());
}

/** Writes the differences of b's digits, leaving out the first `skipped` blocks. */
function tabulate(out: usize, b: usize, skipped: i32): void {
  out += skipped * BLOCK_SIZE;
  for (let at = 0; at < BAND_SIZE; at += 8) store<i64>(out + at, 0);
  for (let at = skipped * BAND_SIZE; at < size; at += BAND_SIZE, out += BLOCK_SIZE) tabulateBlock(out, b + at);
}

/** out = (T + q·n) / R for the T in `sums`, with q ≡ −T/n mod R and |q| ≤ R/2, nearly. */
function reduce(out: usize): void {
  const length = size;
  for (let at = 0; at < length; at += BAND_SIZE) bandReduce(sums + at, inverse, n, n + last);
  for (let high = sums + length, end = out + length; out < end; out += 8, high += 8) {
    store<i64>(out, load<i64>(high));
    store<i64>(high, 0);
  }
}

export function mul(out: usize, a: usize, b: usize): void {
  tabulate(table, b, 0);
  for (let at = 0; at < size; at += BAND_SIZE) bandMul(sums + at, a + at, table, table + last);
  reduce(out);
}

export function square(out: usize, a: usize): void {
  tabulate(table, a, 1);
  let at = 0;
  for (let next = BLOCK_SIZE; next <= last; next += BLOCK_SIZE, at += BAND_SIZE) {
    bandSquare(sums + 2 * at, a + at, table + next, table + last);
  }
  lastBandSquare(sums + 2 * at, a + at);
  reduce(out);
}

/** a += b & mask, for two products. */
export function addIf(a: usize, b: usize, mask: i32): void {
  let sum: i64 = 0;
  for (let at = 0; at < size; at += 8) {
    sum = (sum >> DIGIT_BITS) + load<i64>(a + at) + (load<i64>(b + at) & <i64>mask);
    store<i64>(a + at, sum & MASK);
  }
  store<i64>(a + size - 8, sum);
}

/** The digits of the `bits` low bits of an integer. A digit starts at an even bit, so one load holds it. */
export function toDigits(out: usize, a: usize, bits: i32): void {
  for (let at = 0; at < rBits; at += DIGIT_BITS, out += 8) {
    const count = min(bits - at, DIGIT_BITS);
    store<i64>(out, count > 0 ? (load<i64>(a + (at >> 3)) >> (at & 7)) & (MASK >> (DIGIT_BITS - count)) : 0);
  }
}

/** Digit i, and above the top one its sign. */
function digit(a: usize, i: i32): i64 {
  return 8 * i < size ? load<i64>(a + 8 * i) : load<i64>(a + size - 8) >> 63;
}

/** The `count` low words of a number, in two's complement. */
export function toWords(out: usize, a: usize, count: i32): void {
  for (let at = 0; at < 32 * count; at += 32, out += 4) {
    const i = at / DIGIT_BITS;
    const shift = at - i * DIGIT_BITS;
    store<u32>(out, <u32>((digit(a, i) >> shift) | (digit(a, i + 1) << (DIGIT_BITS - shift))));
  }
}

/** Takes the digits of n. */
export function setModulus(digits: usize): void {
  tabulate(n, digits, 0);
  const low = load<i64>(n);
  let x = low; // right to 3 bits, and Newton's step doubles that
  for (let i = 0; i < 5; i++) x *= 2 - low * x;
  store<i64>(inverse, -x);
}
