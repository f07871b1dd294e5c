// SHA-256's compression function (FIPS 180-4, section 6.2.2), for long messages where the host has no streaming hash.
//
// A block's schedule does not depend on the state, so four blocks are scheduled at once, one in each SIMD lane. Only
// the rounds run one after another. The caller pads the message and owns the state.
import { IV, K } from 'generated/sha256-constants';

const BLOCK: usize = 64;
const LANES: usize = 4;
const VECTOR: usize = 16;

export const CAPACITY: usize = 1 << 15;
export const INITIAL: usize = IV;
export const STATE: usize = memory.data(32, 16);
export const INPUT: usize = memory.data(<i32>CAPACITY, 16);

/** Wₜ of four blocks, and Wₜ + Kₜ. */
const W: usize = memory.data(64 * 16, 16);
const WK: usize = memory.data(64 * 16, 16);

class Sha {
  @inline static rotate(x: v128, by: i32): v128 {
    return v128.or(i32x4.shr_u(x, by), i32x4.shl(x, 32 - by));
  }

  @inline static sigma0(x: v128): v128 {
    return v128.xor(v128.xor(Sha.rotate(x, 7), Sha.rotate(x, 18)), i32x4.shr_u(x, 3));
  }

  @inline static sigma1(x: v128): v128 {
    return v128.xor(v128.xor(Sha.rotate(x, 17), Sha.rotate(x, 19)), i32x4.shr_u(x, 10));
  }

  /** sum + Ch(e, f, g) + Σ₁(e) */
  @inline static t1(sum: u32, e: u32, f: u32, g: u32): u32 {
    return sum + (g ^ (e & (f ^ g))) + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25));
  }

  /** sum + Maj(a, b, c) + Σ₀(a) */
  @inline static t2(sum: u32, a: u32, b: u32, c: u32): u32 {
    return sum + (b ^ ((a ^ b) & (b ^ c))) + (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22));
  }

  @inline static put(t: usize, w: v128): void {
    v128.store(t * VECTOR, w, W);
    v128.store(t * VECTOR, i32x4.add(w, v128.load32_splat(K + 4 * t)), WK);
  }
}

/** Schedules the four blocks from `blocks` on. */
function schedule(blocks: usize): void {
  for (let t: usize = 0; t < 16; t++) {
    const at = blocks + 4 * t;
    let w = v128.load32_zero(at);
    w = v128.load32_lane(at, w, 1, BLOCK);
    w = v128.load32_lane(at, w, 2, 2 * BLOCK);
    w = v128.load32_lane(at, w, 3, 3 * BLOCK);
    Sha.put(t, i8x16.shuffle(w, w, 3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12));
  }
  // Wₜ = Wₜ₋₁₆ + σ₀(Wₜ₋₁₅) + Wₜ₋₇ + σ₁(Wₜ₋₂)
  for (let t: usize = 16; t < 64; t++) {
    const at = (t - 16) * VECTOR;
    const early = i32x4.add(v128.load(at, W), Sha.sigma0(v128.load(at, W + VECTOR)));
    const late = i32x4.add(v128.load(at, W + 9 * VECTOR), Sha.sigma1(v128.load(at, W + 14 * VECTOR)));
    Sha.put(t, i32x4.add(early, late));
  }
}

/** The 64 rounds on one scheduled block. After eight rounds the names are back in their places. */
function rounds(lane: usize): void {
  let a = load<u32>(STATE, 0);
  let b = load<u32>(STATE, 4);
  let c = load<u32>(STATE, 8);
  let d = load<u32>(STATE, 12);
  let e = load<u32>(STATE, 16);
  let f = load<u32>(STATE, 20);
  let g = load<u32>(STATE, 24);
  let h = load<u32>(STATE, 28);
  for (let at = 4 * lane; at < 64 * VECTOR; at += 8 * VECTOR) {
    h = Sha.t1(h + load<u32>(at, WK), e, f, g);
    d += h;
    h = Sha.t2(h, a, b, c);
    g = Sha.t1(g + load<u32>(at, WK + VECTOR), d, e, f);
    c += g;
    g = Sha.t2(g, h, a, b);
    f = Sha.t1(f + load<u32>(at, WK + 2 * VECTOR), c, d, e);
    b += f;
    f = Sha.t2(f, g, h, a);
    e = Sha.t1(e + load<u32>(at, WK + 3 * VECTOR), b, c, d);
    a += e;
    e = Sha.t2(e, f, g, h);
    d = Sha.t1(d + load<u32>(at, WK + 4 * VECTOR), a, b, c);
    h += d;
    d = Sha.t2(d, e, f, g);
    c = Sha.t1(c + load<u32>(at, WK + 5 * VECTOR), h, a, b);
    g += c;
    c = Sha.t2(c, d, e, f);
    b = Sha.t1(b + load<u32>(at, WK + 6 * VECTOR), g, h, a);
    f += b;
    b = Sha.t2(b, c, d, e);
    a = Sha.t1(a + load<u32>(at, WK + 7 * VECTOR), f, g, h);
    e += a;
    a = Sha.t2(a, b, c, d);
  }
  store<u32>(STATE, load<u32>(STATE, 0) + a, 0);
  store<u32>(STATE, load<u32>(STATE, 4) + b, 4);
  store<u32>(STATE, load<u32>(STATE, 8) + c, 8);
  store<u32>(STATE, load<u32>(STATE, 12) + d, 12);
  store<u32>(STATE, load<u32>(STATE, 16) + e, 16);
  store<u32>(STATE, load<u32>(STATE, 20) + f, 20);
  store<u32>(STATE, load<u32>(STATE, 24) + g, 24);
  store<u32>(STATE, load<u32>(STATE, 28) + h, 28);
}

/** Takes `length` bytes of `INPUT`, a whole number of blocks, into `STATE`, and wipes them. */
export function compress(length: usize): void {
  assert(length <= CAPACITY && length % BLOCK === 0);
  for (let at: usize = 0; at < length; at += BLOCK) {
    const lane = (at / BLOCK) % LANES;
    if (lane === 0) schedule(INPUT + at);
    rounds(lane);
  }
  memory.fill(INPUT, 0, length);
  memory.fill(W, 0, 64 * VECTOR);
  memory.fill(WK, 0, 64 * VECTOR);
}
