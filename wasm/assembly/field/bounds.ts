// The bookkeeping that makes lazy reduction safe. It exists only in the checked build.
//
// An element carries two bounds. Its limbs are at most `limb`·2^(LIMB_BITS−1) in size, so a normal element has `limb` 1,
// and its value is at most `value`·p. An unreduced sum of products carries Σ limb·limb and Σ value·value over its terms,
// and the number of products that went into it, which bounds it in the wide build.
// The bounds are worst cases, computed from the bounds of the inputs and never from their values. One run of a routine
// therefore proves it for all inputs of those bounds, and a routine that could overflow traps every time.
import { FP_SIZE, LIMB_BITS, LIMBS, MODULUS_OVER_RADIX, PRODUCT_SIZE } from '../generated/limbs';

/** A parallel carry leaves each limb up to a few units above normal. */
export const CARRIED: f64 = 1.0001;
/** After subtracting the multiple of p that the top limb suggests. */
export const REDUCED: f64 = 0.7;

/** A limb must fit a signed 32-bit lane, with room for the rounding of a carry. */
const MOST_LIMB: f64 = <f64>(1 << (32 - LIMB_BITS)) - 1.01;
/** A column must fit 64 signed bits, with the terms that the reduction adds. */
const MOST_COLUMN: f64 = <f64>(((<i64>1) << (65 - 2 * LIMB_BITS)) - 2 * LIMBS - 1) / <f64>LIMBS;

export function limbOf(a: usize): f64 {
  return load<f64>(a + FP_SIZE - 16);
}

export function valueBound(a: usize): f64 {
  return load<f64>(a + FP_SIZE - 8);
}

export function expectLimb(limb: f64): void {
  assert(limb <= MOST_LIMB);
}

/** The wide build's limbs are two of these in a 64-bit lane. */
function expectWideLimb(limb: f64): void {
  assert(limb < <f64>(1 << (64 - 2 * LIMB_BITS)));
}

/** The lower limbs must blur the top limb's estimate of value/p by less than `REDUCED` − 1/2. */
export function expectScalable(limb: f64, value: f64): void {
  assert(limb <= 0.38 * MODULUS_OVER_RADIX * <f64>(1 << LIMB_BITS));
  expectWideLimb(limb + value + 1);
}

export function setBounds(r: usize, limb: f64, value: f64): void {
  expectLimb(limb);
  // The top limb takes what the others cannot, and must stay within the same bound.
  assert(2 * value * MODULUS_OVER_RADIX <= limb);
  store<f64>(r + FP_SIZE - 16, limb);
  store<f64>(r + FP_SIZE - 8, value);
}

/** Bounds the Montgomery reduction of a product with these bounds. */
export function setReducedBounds(r: usize, bounds: v128): void {
  assert(f32x4.extract_lane(bounds, 0) > 0 && f32x4.extract_lane(bounds, 0) <= MOST_COLUMN);
  expectWideLimb(2 * f32x4.extract_lane(bounds, 2) + 2 * LIMBS);
  setBounds(r, 1, f32x4.extract_lane(bounds, 1) * MODULUS_OVER_RADIX + 1.001);
}

/** The bounds of a product. Its columns may wrap on the way: only the sum that is reduced has to fit. */
export function boundsOf(a: usize): v128 {
  return v128.load(a + PRODUCT_SIZE - 16);
}

export function setProductBounds(r: usize, bounds: v128): void {
  v128.store(r + PRODUCT_SIZE - 16, bounds);
}

export function productBounds(a: usize, b: usize): v128 {
  // In the wide build, what one column of one product carries to the next must fit 64 bits.
  assert(limbOf(a) * limbOf(b) <= 2 * MOST_COLUMN);
  return f32x4(<f32>(limbOf(a) * limbOf(b)), <f32>(valueBound(a) * valueBound(b)), 1, 0);
}

/** The bounds after taking away terms that cancel. The count of products still grows. */
export function cancelledBounds(all: v128, taken: v128): v128 {
  return f32x4.add(all, f32x4.mul(taken, f32x4(-1, -1, 1, 0)));
}
