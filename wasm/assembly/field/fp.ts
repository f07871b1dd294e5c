// The prime field. Elements are addresses, the receiver is the output, and it may be one of the inputs.
//
// Sums do not carry or reduce. An element is *normal* when its limbs have their nominal width, and a sum of n normal
// elements has *weight* n. Products are normal. A product, or a sum of products that share a reduction, may have a total
// of weight × weight up to about 34 with 28-bit limbs and 200 with 27-bit limbs. See bounds.ts.
import {
  curve3B,
  FIELD_BITS,
  FIELD_MODULUS,
  FIELD_WORDS,
  HALF_MODULUS_WORDS,
  INTO_MONTGOMERY,
  MODULUS_WORDS,
  nonSquare,
  OUT_OF_MONTGOMERY,
  ROOT_EXPONENT,
  ROOT_HAS_RUNS,
  SMALL_3B,
  UNIFORM_BYTES,
  WORDS_RADIX,
  ZERO_AND_ONE,
} from '../generated/constants';
import {
  CHECKED,
  columnsReduce,
  FP_SIZE,
  FpStorage,
  LIMB_BITS,
  LIMBS,
  limbsAdd,
  limbsCarry,
  limbsCombine,
  limbsCopy,
  limbsFromHalves,
  limbsMul,
  limbsScale,
  limbsSelect,
  limbsSqr,
  limbsSub,
  limbsTimes,
  limbsToHalves,
  MODULUS_LIMBS,
} from '../generated/limbs';
import {
  boundsOf,
  CARRIED,
  expectLimb,
  expectScalable,
  limbOf,
  productBounds,
  REDUCED,
  setBounds,
  setReducedBounds,
  valueBound,
} from './bounds';
import { invertWords } from './inverse';
import { setSymbolInput, symbols } from './jacobi';
import { Product } from './product';
import { Scratch } from './scratch';
import { bitsAt, Flag, wordsAreZero, wordsBelow, wordsFromBytes, wordsFromLimbs, wordsToBytes } from './words';

export const FIELD_BYTES = 4 * FIELD_WORDS;
/** By how much the `UNIFORM_BYTES` that hash to one element are longer than it. */
const EXTRA_BYTES = UNIFORM_BYTES - FIELD_BYTES;

const WORDS = memory.data(FIELD_BYTES + 8, 16);
const ROOT_WINDOW = 5;
/** With `ROOT_HAS_RUNS`, the exponent starts with 2 to this many ones. */
const LONGEST_RUN = 5;

@unmanaged
@final
export class Fp extends FpStorage {
  @inline static from(address: usize): Fp {
    return changetype<Fp>(address);
  }

  @inline get at(): usize {
    return changetype<usize>(this);
  }

  @inline get zero(): Fp {
    return Fp.from(ZERO_AND_ONE);
  }

  @inline get one(): Fp {
    return Fp.from(ZERO_AND_ONE + 2 * FP_SIZE);
  }

  @inline get byteLength(): i32 {
    return FIELD_BYTES;
  }

  @inline copy(a: Fp): void {
    limbsCopy(this.at, a.at);
  }

  /** Copies a if the flag is 1. */
  @inline copyIf(a: Fp, flag: Flag): void {
    if (CHECKED) setBounds(this.at, max(limbOf(this.at), limbOf(a.at)), max(valueBound(this.at), valueBound(a.at)));
    limbsSelect(this.at, a.at, -flag);
  }

  @inline add(a: Fp, b: Fp): void {
    if (CHECKED) setBounds(this.at, limbOf(a.at) + limbOf(b.at), valueBound(a.at) + valueBound(b.at));
    limbsAdd(this.at, a.at, b.at);
  }

  @inline sub(a: Fp, b: Fp): void {
    if (CHECKED) setBounds(this.at, limbOf(a.at) + limbOf(b.at), valueBound(a.at) + valueBound(b.at));
    limbsSub(this.at, a.at, b.at);
  }

  /** k·a, which multiplies the weight by |k|. */
  @inline times(a: Fp, k: i32): void {
    if (CHECKED) setBounds(this.at, limbOf(a.at) * abs(<f64>k), valueBound(a.at) * abs(<f64>k));
    limbsTimes(this.at, a.at, k);
  }

  @inline negateIf(flag: Flag): void {
    this.times(this, 1 - 2 * flag);
  }

  /** Makes the limbs normal. The value stays as large as it was. */
  @inline carry(a: Fp): void {
    if (CHECKED) setBounds(this.at, CARRIED, valueBound(a.at));
    limbsCarry(this.at, a.at);
  }

  /** k·a for a small k and any a: normal, and smaller than p. */
  @inline scale(a: Fp, k: i32): void {
    if (CHECKED) expectScalable(limbOf(a.at) * abs(<f64>k), valueBound(a.at) * abs(<f64>k));
    if (CHECKED) setBounds(this.at, 1, REDUCED);
    limbsScale(this.at, a.at, k);
  }

  /** j·a + k·b: normal, and smaller than p. Faster than `scale`, but the result's weight and value must fit a lane together. */
  @inline combine(a: Fp, j: i32, b: Fp, k: i32): void {
    if (CHECKED) {
      expectLimb(
        abs(<f64>j) * (limbOf(a.at) + valueBound(a.at)) + abs(<f64>k) * (limbOf(b.at) + valueBound(b.at)) + REDUCED,
      );
      setBounds(this.at, CARRIED, REDUCED);
    }
    limbsCombine(this.at, a.at, j, b.at, k);
  }

  @inline mul(a: Fp, b: Fp): void {
    if (CHECKED) setReducedBounds(this.at, productBounds(a.at, b.at));
    limbsMul(this.at, a.at, b.at);
  }

  @inline sqr(a: Fp): void {
    if (CHECKED) setReducedBounds(this.at, productBounds(a.at, a.at));
    limbsSqr(this.at, a.at);
  }

  @inline reduce(a: Product): void {
    if (CHECKED) setReducedBounds(this.at, boundsOf(a.at));
    columnsReduce(this.at, a.at);
  }

  /** a·b + c·d with one reduction. */
  dot(a: Fp, b: Fp, c: Fp, d: Fp): void {
    const first = Product.scratch();
    const second = Product.scratch();
    first.mul(a, b);
    second.mul(c, d);
    first.add(first, second);
    this.reduce(first);
  }

  /** a·b − c·d with one reduction, where d is a multiple of c by an integer. */
  mulMinusSquare(a: Fp, b: Fp, c: Fp, d: Fp): void {
    const first = Product.scratch();
    const second = Product.scratch();
    first.mul(a, b);
    second.mul(c, d);
    first.sub(first, second);
    this.reduce(first);
  }

  /** 3b·a for the b of G1, normal. */
  @inline mulBy3B(a: Fp): void {
    if (SMALL_3B) this.scale(a, SMALL_3B);
    else this.mul(a, curve3B<Fp>());
  }

  /** The Frobenius map, which fixes Fp. */
  @inline conjugate(a: Fp): void {
    this.copy(a);
  }

  isZero(): Flag {
    const t = Scratch.of<Fp>();
    t.scale(this, 1);
    return wordsAreZero(t.at, LIMBS);
  }

  /** 1/a, and 0 for 0. */
  invert(a: Fp): void {
    a.toWords();
    invertWords(WORDS, FIELD_MODULUS);
    this.fromWords();
  }

  /** a^((p−3)/4), which is ±1/√a for a square a, by windows over that public exponent. */
  inverseRoot(a: Fp): void {
    if (ROOT_HAS_RUNS) {
      this.inverseRootByRuns(a);
      return;
    }
    const odd = Fp.from(memory.data((<i32>FP_SIZE) << (ROOT_WINDOW - 1), 16));
    odd.carry(a);
    this.sqr(odd);
    for (let i = 1; i < 1 << (ROOT_WINDOW - 1); i++) Scratch.nth(odd, i).mul(Scratch.nth(odd, i - 1), this);
    this.copy(this.one);
    for (let left = FIELD_BITS - 2; left > 0; ) {
      let width = bitsAt(ROOT_EXPONENT, left - 1, 1) ? min(ROOT_WINDOW, left) : 1;
      while (width > 1 && !bitsAt(ROOT_EXPONENT, left - width, 1)) width--;
      left -= width;
      for (let i = 0; i < width; i++) this.sqr(this);
      const digit = <i32>bitsAt(ROOT_EXPONENT, left, width);
      if (digit) this.mul(this, Scratch.nth(odd, digit >> 1));
    }
  }

  /** a^((p+1)/4): a root of a if the flag returned is 1, and otherwise of −a. */
  rootUpToSign(a: Fp): Flag {
    const root = Scratch.of<Fp>();
    const error = Scratch.of<Fp>();
    root.inverseRoot(a);
    root.mul(root, a);
    error.sqr(root);
    error.sub(error, a);
    this.copy(root);
    return error.isZero();
  }

  /** A root of a if the flag returned is 1, and otherwise of a times the field's `nonSquare`. */
  root(a: Fp): Flag {
    const other = Scratch.of<Fp>();
    const isSquare = this.rootUpToSign(a);
    other.mul(this, Scratch.nth(nonSquare<Fp>(), 1));
    this.copyIf(other, isSquare ^ 1);
    return isSquare;
  }

  /** Bit 0 says whether this is a square, and bit 1 whether b is. Neither may be zero. Far faster than a root. */
  areSquares(b: Fp): i32 {
    this.toWords();
    setSymbolInput(0, WORDS, FIELD_MODULUS);
    b.toWords();
    setSymbolInput(1, WORDS, FIELD_MODULUS);
    return symbols(FIELD_MODULUS);
  }

  /** RFC 9380's sgn0. */
  isOdd(): Flag {
    this.toWords();
    return load<i32>(WORDS) & 1;
  }

  /** Whether this is greater than its negative. */
  isLarger(): Flag {
    this.toWords();
    return wordsBelow(WORDS, HALF_MODULUS_WORDS, FIELD_WORDS) ^ 1;
  }

  /** Reads big-endian bytes, and says whether they are below p. */
  decode(bytes: usize): Flag {
    wordsFromBytes(WORDS, FIELD_WORDS, bytes, FIELD_BYTES);
    this.fromWords();
    return wordsBelow(WORDS, MODULUS_WORDS, FIELD_WORDS);
  }

  encode(bytes: usize): void {
    this.toWords();
    wordsToBytes(bytes, WORDS, FIELD_WORDS);
  }

  /** Reduces `UNIFORM_BYTES` big-endian bytes, and returns the address after them. */
  fromUniform(bytes: usize): usize {
    const high = Scratch.of<Fp>();
    wordsFromBytes(WORDS, FIELD_WORDS, bytes, EXTRA_BYTES);
    high.fromWords();
    this.decode(bytes + EXTRA_BYTES);
    this.dot(high, Fp.from(WORDS_RADIX), this, this.one);
    return bytes + UNIFORM_BYTES;
  }

  /** For an exponent that is a few long runs of ones. Power j is a to 2^j ones. */
  private inverseRootByRuns(a: Fp): void {
    const powers = Fp.from(memory.data(<i32>FP_SIZE * (LONGEST_RUN + 1), 16));
    powers.carry(a);
    this.copy(powers);
    for (let j = 0; j < LONGEST_RUN; j++) {
      for (let i = 0; i < 1 << j; i++) this.sqr(this);
      this.mul(this, Scratch.nth(powers, j));
      Scratch.nth(powers, j + 1).copy(this);
    }
    for (let left = FIELD_BITS - 2 - (1 << LONGEST_RUN); left > 0; ) {
      let ones = 0;
      while (ones < min(left, 1 << LONGEST_RUN) && bitsAt(ROOT_EXPONENT, left - ones - 1, 1)) ones++;
      const j = 31 - clz(ones | 1);
      for (let i = 0; i < 1 << j; i++) this.sqr(this);
      if (ones) this.mul(this, Scratch.nth(powers, j));
      left -= 1 << j;
    }
  }

  private fromWords(): void {
    for (let i = 0; i < LIMBS; i++) store<u32>(this.at + 4 * i, bitsAt(WORDS, LIMB_BITS * i, LIMB_BITS));
    limbsFromHalves(this.at);
    if (CHECKED) setBounds(this.at, 2, <f64>(2 << (8 * FIELD_BYTES - FIELD_BITS)));
    this.mul(this, Fp.from(INTO_MONTGOMERY));
  }

  /** Leaves the representative in [0, p) in `WORDS`. */
  private toWords(): void {
    const t = Scratch.of<Fp>();
    t.mul(this, Fp.from(OUT_OF_MONTGOMERY));
    t.scale(t, 1);
    limbsToHalves(t.at);
    let carry = 0;
    for (let i = 0; i < LIMBS; i++) carry = (carry >> LIMB_BITS) + load<i32>(t.at + 4 * i);
    const negative = carry >> 31;
    carry = 0;
    for (let i = 0; i < LIMBS; i++, carry >>= LIMB_BITS) {
      carry += load<i32>(t.at + 4 * i) + (load<i32>(MODULUS_LIMBS + 4 * i) & negative);
      store<i32>(t.at + 4 * i, carry & ((1 << LIMB_BITS) - 1));
    }
    wordsFromLimbs(WORDS, FIELD_WORDS, t.at, LIMB_BITS);
  }
}
