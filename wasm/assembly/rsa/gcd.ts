// Inverse, gcd and Jacobi symbol by the binary algorithm, on 64-bit approximations (Pornin, "Optimized Binary GCD for
// Modular Inversion"). The numbers a and b start as x and n, and end as 0 and the gcd. All have a spare top word.
import { addMasked, negateMasked, word, wordsFor } from './integers';
import { allocate } from './memory';
import { modulus, modulusBytes } from './residues';

/** Halvings for each pass over the numbers. The Jacobi symbol needs three of the 32 exact low bits at the last one. */
const STEPS = 29;

/** a′ = (f0·a + g0·b) / 2^STEPS and b′ = (f1·a + g1·b) / 2^STEPS. Bit 1 of `flips` is the symbol's sign. */
@unmanaged
class Transition {
  f0: i64;
  g0: i64;
  f1: i64;
  g1: i64;
  flips: u64;
}

function nonZeroMask(value: u64): u64 {
  return <u64>(<i64>(value | (0 - value)) >> 63);
}

/** Runs STEPS halvings on the top 32 and the low 32 bits of a and b, which are exact once the numbers fit 64 bits. */
function approximate(t: Transition, aWords: usize, bWords: usize, words: i32): void {
  let aTop = load<u64>(aWords);
  let bTop = load<u64>(bWords);
  let long: u64 = 0;
  for (let i = 2; i < words; i++) {
    const here = nonZeroMask(word(aWords, i) | word(bWords, i));
    aTop ^= here & (aTop ^ load<u64>(aWords + 4 * i - 4));
    bTop ^= here & (bTop ^ load<u64>(bWords + 4 * i - 4));
    long |= here;
  }
  const shift = clz(aTop | bTop | 1) & long;
  let a = (((aTop << shift) >> 32) << 32) | word(aWords, 0);
  let b = (((bTop << shift) >> 32) << 32) | word(bWords, 0);
  // Each pair of factors shares a word, as f + 2^32·g.
  let first: u64 = 1;
  let second: u64 = 1 << 32;
  let flips = t.flips;
  for (let i = 0; i < STEPS; i++) {
    const odd = 0 - (a & 1);
    const swap = odd & <u64>(<i64>((~a & b) | (~(a ^ b) & (a - b))) >> 63);
    flips ^= swap & a & b;
    const numbers = swap & (a ^ b);
    const factors = swap & (first ^ second);
    b ^= numbers;
    second ^= factors;
    a = ((a ^ numbers) - (b & odd)) >> 1;
    first = (first ^ factors) - (second & odd);
    second <<= 1;
    flips ^= b ^ (b >> 1);
  }
  t.f0 = <i64>(<i32>first);
  t.g0 = (<i64>first - t.f0) >> 32;
  t.f1 = <i64>(<i32>second);
  t.g1 = (<i64>second - t.f1) >> 32;
  t.flips = flips;
}

/** Applies t to x and y ≥ 0, adding qx·n and qy·n before the division. The results are signed. */
function apply(t: Transition, x: usize, y: usize, qx: i64, qy: i64, words: i32): void {
  let sumX: i64 = 0;
  let sumY: i64 = 0;
  const n = modulus;
  for (let i = 0; i < words; i++) {
    const lowX = <u32>sumX >> STEPS;
    const lowY = <u32>sumY >> STEPS;
    sumX = (sumX >> 32) + (t.f0 * <i64>word(x, i) + t.g0 * <i64>word(y, i) + qx * <i64>word(n, i));
    sumY = (sumY >> 32) + (t.f1 * <i64>word(x, i) + t.g1 * <i64>word(y, i) + qy * <i64>word(n, i));
    if (i === 0) continue;
    store<u32>(x + 4 * i - 4, lowX | ((<u32>sumX) << (32 - STEPS)));
    store<u32>(y + 4 * i - 4, lowY | ((<u32>sumY) << (32 - STEPS)));
  }
  store<u32>(x + 4 * words - 4, <u32>(sumX >> STEPS));
  store<u32>(y + 4 * words - 4, <u32>(sumY >> STEPS));
}

function signMask(a: usize, words: i32): u32 {
  return load<i32>(a + 4 * words - 4) >> 31;
}

/** One pass over a and b. A wrong guess leaves one negative; then it is negated, and so are its factors. */
function advance(t: Transition, a: usize, b: usize, words: i32): void {
  approximate(t, a, b, words);
  apply(t, a, b, 0, 0, words);
  const aSign = <i64>(<i32>signMask(a, words));
  const bSign = <i64>(<i32>signMask(b, words));
  negateMasked(a, <u32>aSign, words);
  negateMasked(b, <u32>bSign, words);
  t.f0 = (t.f0 ^ aSign) - aSign;
  t.g0 = (t.g0 ^ aSign) - aSign;
  t.f1 = (t.f1 ^ bSign) - bSign;
  t.g1 = (t.g1 ^ bSign) - bSign;
  t.flips ^= aSign & word(b, 0);
}

function copyOfModulus(words: i32): usize {
  const copy = allocate(4 * words);
  memory.copy(copy, modulus, 4 * words);
  return copy;
}

/** Whether a, of `words` words, is the one-word `value`. */
export function equalsWord(a: usize, value: u32, words: i32): bool {
  let difference = word(a, 0) ^ value;
  for (let i = 1; i < words; i++) difference |= word(a, i);
  return difference === 0;
}

/** Brings u from (−n, 2n) into [0, n). */
function normalise(u: usize, minusN: usize, words: i32): void {
  addMasked(u, minusN, ~signMask(u, words), words);
  addMasked(u, modulus, signMask(u, words), words);
}

/** Returns gcd(a, n) for a < n, and uses a up. Unless `v` is 0, it receives a number with v·a ≡ gcd (mod n). */
export function gcd(a: usize, v: usize): usize {
  const words = wordsFor(modulusBytes) + 1;
  const t = changetype<Transition>(allocate(offsetof<Transition>()));
  const b = copyOfModulus(words);
  const minusN = copyOfModulus(words);
  negateMasked(minusN, ~0, words);
  const u = allocate(4 * words);
  store<u32>(u, 1);
  let inverse = word(modulus, 0);
  for (let i = 0; i < 4; i++) inverse *= 2 - word(modulus, 0) * inverse;

  for (let left = 16 * modulusBytes; left > 0; left -= STEPS) {
    advance(t, a, b, words);
    if (!v) continue;
    const qu = ((0 - inverse) * (t.f0 * word(u, 0) + t.g0 * word(v, 0))) & ((1 << STEPS) - 1);
    const qv = ((0 - inverse) * (t.f1 * word(u, 0) + t.g1 * word(v, 0))) & ((1 << STEPS) - 1);
    apply(t, u, v, qu, qv, words);
    normalise(u, minusN, words);
    normalise(v, minusN, words);
  }
  assert(equalsWord(a, 0, words));
  return b;
}

/** The Jacobi symbol (a | n) for a < n. It uses a up. */
export function jacobiVartime(a: usize): i32 {
  let words = wordsFor(modulusBytes) + 1;
  const t = changetype<Transition>(allocate(offsetof<Transition>()));
  const b = copyOfModulus(words);
  while (!equalsWord(a, 0, words)) {
    advance(t, a, b, words);
    while (words > 2 && (word(a, words - 2) | word(b, words - 2)) === 0) words--;
  }
  return equalsWord(b, 1, words) ? 1 - <i32>(t.flips & 2) : 0;
}
