// The digits of a residue and their Montgomery product, in the portable build. digits.wide.ts has the same exports.
//
// Digits are signed and of 13 bits, each at most DIGIT_BOUND in size, with a top digit of zero.
import { CHECKED, DIGIT_BITS, DIGIT_BOUND, PLANE, productColumns, squareColumns, TILE } from 'generated/columns';
import { bitsAt } from './integers';
import { allocate } from './memory';

const HALF = 1 << (DIGIT_BITS - 1);
const MASK = (1 << DIGIT_BITS) - 1;
/** Zero bytes on both sides of an operand of the column loops. */
const PAD = 64;

/** Bytes of a residue. */
export let size = 0;
/** log₂ R. */
export let rBits = 0;

let words = 0;
let modulusRows: usize = 0;
let inverseRows: usize = 0;
let rows: usize = 0;
let doubledRows: usize = 0;
let columns: usize = 0;
let product: usize = 0;
let quotient: usize = 0;

function allocatePadded(): usize {
  return allocate(size + 2 * PAD) + PAD;
}

/** Rows are stored backwards, and known by the address of digit 0. */
function allocateRows(): usize {
  return allocatePadded() + size - 2;
}

/** Chooses an R of at least `bits` bits, and makes room for the constants of `setModulus`. */
export function allocateConstants(bits: i32): void {
  const tileBits = 2 * TILE * DIGIT_BITS;
  words = ((bits + tileBits - 1) / tileBits) * TILE;
  size = 4 * words;
  rBits = 2 * words * DIGIT_BITS;
  modulusRows = allocateRows();
  inverseRows = allocateRows();
}

export function allocateScratch(): void {
  rows = allocateRows();
  doubledRows = allocateRows();
  columns = allocatePadded();
  product = allocate(3 * PLANE + PAD) + PAD;
  quotient = allocate(3 * PLANE + PAD) + PAD;
}

function digit(a: usize, i: i32): i32 {
  return <i32>load<i16>(a + 2 * i);
}

function check(a: usize): void {
  if (!CHECKED) return;
  for (let i = 0; i < 2 * words; i++) assert(abs(digit(a, i)) <= DIGIT_BOUND);
  assert(digit(a, 2 * words - 1) === 0);
}

function backwards(digits: v128): v128 {
  return i16x8.shuffle(digits, digits, 7, 6, 5, 4, 3, 2, 1, 0);
}

function toRows(out: usize, a: usize): void {
  for (let at = 0; at < size; at += 16) v128.store(out - 14 - at, backwards(v128.load(a + at)));
}

/** Carries the column sums at `sums` once, into digits. The carry out of the top is dropped. */
function carry(out: usize, sums: usize): void {
  const half = i32x4.splat(HALF);
  const mask = i16x8.splat(<i16>MASK);
  const bias = i16x8.splat(<i16>HALF);
  let below = i32x4.shr_s(i32x4.add(v128.load(sums - 16, PLANE), half), DIGIT_BITS);
  for (const end = out + size; out < end; out += 16, sums += 16) {
    const even = i32x4.add(i32x4.add(v128.load(sums), v128.load(sums - 4, 2 * PLANE)), half);
    const odd = i32x4.add(v128.load(sums, PLANE), half);
    const above = i32x4.shr_s(odd, DIGIT_BITS);
    const low = v128.and(i16x8.shuffle(even, i32x4.shl(odd, 16), 0, 9, 2, 11, 4, 13, 6, 15), mask);
    const intoEven = i32x4.shuffle(below, above, 3, 4, 5, 6);
    const carries = i16x8.shuffle(intoEven, i32x4.shl(even, 16 - DIGIT_BITS), 0, 9, 2, 11, 4, 13, 6, 15);
    v128.store(out, i16x8.add(i16x8.sub(low, bias), carries));
    below = above;
  }
}

/**
 * out = (T + q·n) / R for the column sums T in `product`, with q = −T/n mod R. The low half of T + q·n is a multiple
 * of R, so rounding its top word gives its carry, and the columns below that word are never summed.
 */
function reduce(out: usize): void {
  carry(columns, product);
  productColumns(quotient, inverseRows, columns, words, 0, words, true);
  carry(columns, quotient);
  productColumns(product, modulusRows, columns, words, words - 1, 2 * words - 1, false);
  carry(out, product + size);
  check(out);
}

export function mul(out: usize, a: usize, b: usize): void {
  check(a);
  check(b);
  for (let at = 0; at < size; at += 16) {
    v128.store(rows - 14 - at, backwards(v128.load(a + at)));
    v128.store(columns + at, v128.load(b + at));
  }
  productColumns(product, rows, columns, words, 0, 2 * words, true);
  reduce(out);
}

export function square(out: usize, a: usize): void {
  check(a);
  for (let at = 0; at < size; at += 16) {
    const digits = v128.load(a + at);
    const turned = backwards(digits);
    v128.store(columns + at, digits);
    v128.store(rows - 14 - at, turned);
    v128.store(doubledRows - 14 - at, i16x8.add(turned, turned));
  }
  squareColumns(product, rows, doubledRows, columns, words);
  reduce(out);
}

/** a += b & mask, for two products. */
export function addIf(a: usize, b: usize, mask: i32): void {
  const wanted = i32x4.splat(mask);
  const half = i16x8.splat(<i16>HALF);
  let below = i32x4.splat(0);
  for (let at = 0; at < size; at += 16) {
    const sum = i16x8.add(v128.load(a + at), v128.and(v128.load(b + at), wanted));
    const above = i16x8.shr_s(i16x8.add(sum, half), DIGIT_BITS);
    const carries = i16x8.shuffle(below, above, 7, 8, 9, 10, 11, 12, 13, 14);
    v128.store(a + at, i16x8.add(i16x8.sub(sum, i16x8.shl(above, DIGIT_BITS)), carries));
    below = above;
  }
}

/** The digits of the `bits` low bits of an integer. */
export function toDigits(out: usize, a: usize, bits: i32): void {
  let rest = 0;
  for (let i = 0; i < 2 * words; i++) {
    const left = bits - DIGIT_BITS * i;
    rest += HALF + (left > 0 ? bitsAt(a, DIGIT_BITS * i, min(left, DIGIT_BITS)) : 0);
    store<i16>(out + 2 * i, (rest & MASK) - HALF);
    rest >>= DIGIT_BITS;
  }
}

/** The `count` low words of a number, in two's complement. */
export function toWords(out: usize, a: usize, count: i32): void {
  let rest: i64 = 0;
  for (let i = 0, next = 0, held = 0; i < count; i++, held -= 32) {
    for (; held < 32 && next < 2 * words; held += DIGIT_BITS) rest += (<i64>digit(a, next++)) << held;
    store<u32>(out + 4 * i, <u32>rest);
    rest >>= 32;
  }
}

/** −1/n mod R, digit by digit: each is chosen to clear the next column of 1 + n·out. */
function negatedInverse(out: usize, n: usize): void {
  let inverse = digit(n, 0); // right to 3 bits, and Newton's step doubles that
  for (let i = 0; i < 3; i++) inverse *= 2 - digit(n, 0) * inverse;
  let column: i64 = 1;
  for (let k = 0; k < 2 * words; k++) {
    for (let i = 0; i < k; i++) column += <i64>(digit(out, i) * digit(n, k - i));
    const next = ((HALF - <i32>column * inverse) & MASK) - HALF;
    store<i16>(out + 2 * k, next);
    column = (column + <i64>(next * digit(n, 0))) >> DIGIT_BITS;
  }
}

/** Takes the digits of n. */
export function setModulus(n: usize): void {
  const inverse = allocate(size);
  negatedInverse(inverse, n);
  toRows(modulusRows, n);
  toRows(inverseRows, inverse);
}
