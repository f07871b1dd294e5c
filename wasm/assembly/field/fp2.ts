// Fp2 = Fp[i]/(i² + 1), with the methods of Fp, so that curve code serves both. A product has twice the weight of one in Fp.
import { curve3B, HALF, M_TWIST, nonSquare, SMALL_3B, XI, ZERO_AND_ONE } from '../generated/constants';
import { CHECKED, FP_SIZE, Fp2Storage, PRODUCT_SIZE, pairAddXi, pairFromKaratsuba } from '../generated/limbs';
import { boundsOf, cancelledBounds, setProductBounds } from './bounds';
import { FIELD_BYTES, Fp } from './fp';
import { Product } from './product';
import { Scratch } from './scratch';
import { Flag } from './words';

/** A product in Fp2 before its reduction. */
@unmanaged
@final
export class Product2 {
  @inline static scratch(): Product2 {
    return changetype<Product2>(memory.data(2 * <i32>PRODUCT_SIZE, 16));
  }

  @inline get c0(): Product {
    return changetype<Product>(this);
  }

  @inline get c1(): Product {
    return changetype<Product>(changetype<usize>(this) + PRODUCT_SIZE);
  }

  /** Karatsuba: 3 products. */
  mul(a: Fp2, b: Fp2): void {
    const sumA = Scratch.of<Fp>();
    const sumB = Scratch.of<Fp>();
    const imaginary = Product.scratch();
    sumA.add(a.c0, a.c1);
    sumB.add(b.c0, b.c1);
    this.c0.mul(a.c0, b.c0);
    imaginary.mul(a.c1, b.c1);
    this.c1.mul(sumA, sumB);
    if (CHECKED) {
      const both = f32x4.add(boundsOf(this.c0.at), boundsOf(imaginary.at));
      setProductBounds(this.c0.at, both);
      setProductBounds(this.c1.at, cancelledBounds(boundsOf(this.c1.at), both));
    }
    pairFromKaratsuba(this.c0.at, imaginary.at); // (a₀b₀ − a₁b₁, a₀b₁ + a₁b₀)
  }

  /** a·b where b is a multiple of a by an integer, as in a square: (a₀ + a₁)(b₀ − b₁) + 2a₀b₁·i. 2 products. */
  mulParallel(a: Fp2, b: Fp2): void {
    const sum = Scratch.of<Fp>();
    const difference = Scratch.of<Fp>();
    const twice = Scratch.of<Fp>();
    sum.add(a.c0, a.c1);
    difference.sub(b.c0, b.c1);
    twice.add(a.c0, a.c0);
    this.c0.mul(sum, difference);
    this.c1.mul(twice, b.c1);
  }

  add(a: Product2, b: Product2): void {
    this.c0.add(a.c0, b.c0);
    this.c1.add(a.c1, b.c1);
  }

  sub(a: Product2, b: Product2): void {
    this.c0.sub(a.c0, b.c0);
    this.c1.sub(a.c1, b.c1);
  }

  less(a: Product2, b: Product2): void {
    this.c0.less(a.c0, b.c0);
    this.c1.less(a.c1, b.c1);
  }

  /** a·b + c·d. */
  @inline dot(a: Fp2, b: Fp2, c: Fp2, d: Fp2): void {
    const second = Product2.scratch();
    this.mul(a, b);
    second.mul(c, d);
    this.add(this, second);
  }

  /** For the checked build: this must be a·b + c·d, column by column. */
  expectDot(a: Fp2, b: Fp2, c: Fp2, d: Fp2): void {
    const expected = Product2.scratch();
    expected.dot(a, b, c, d);
    this.c0.expectColumnsOf(expected.c0);
    this.c1.expectColumnsOf(expected.c1);
  }

  cross(low: Product2, high: Product2): void {
    this.c0.cross(low.c0, high.c0);
    this.c1.cross(low.c1, high.c1);
  }

  /** a + ξ·b. */
  @inline addXi(a: Product2, b: Product2): void {
    if (CHECKED) {
      const b0 = boundsOf(b.c0.at);
      const b1 = boundsOf(b.c1.at);
      setProductBounds(this.c0.at, f32x4.add(boundsOf(a.c0.at), f32x4.add(f32x4.mul(b0, f32x4.splat(<f32>XI)), b1)));
      setProductBounds(this.c1.at, f32x4.add(boundsOf(a.c1.at), f32x4.add(f32x4.mul(b1, f32x4.splat(<f32>XI)), b0)));
    }
    pairAddXi(this.c0.at, a.c0.at, b.c0.at);
  }
}

@unmanaged
@final
export class Fp2 extends Fp2Storage {
  @inline get c0(): Fp {
    return changetype<Fp>(this);
  }

  @inline get c1(): Fp {
    return Scratch.nth(this.c0, 1);
  }

  @inline get zero(): Fp2 {
    return changetype<Fp2>(ZERO_AND_ONE);
  }

  @inline get one(): Fp2 {
    return changetype<Fp2>(ZERO_AND_ONE + 2 * FP_SIZE);
  }

  @inline get byteLength(): i32 {
    return 2 * FIELD_BYTES;
  }

  copy(a: Fp2): void {
    this.c0.copy(a.c0);
    this.c1.copy(a.c1);
  }

  copyIf(a: Fp2, flag: Flag): void {
    this.c0.copyIf(a.c0, flag);
    this.c1.copyIf(a.c1, flag);
  }

  add(a: Fp2, b: Fp2): void {
    this.c0.add(a.c0, b.c0);
    this.c1.add(a.c1, b.c1);
  }

  sub(a: Fp2, b: Fp2): void {
    this.c0.sub(a.c0, b.c0);
    this.c1.sub(a.c1, b.c1);
  }

  times(a: Fp2, k: i32): void {
    this.c0.times(a.c0, k);
    this.c1.times(a.c1, k);
  }

  negateIf(flag: Flag): void {
    this.times(this, 1 - 2 * flag);
  }

  carry(a: Fp2): void {
    this.c0.carry(a.c0);
    this.c1.carry(a.c1);
  }

  scale(a: Fp2, k: i32): void {
    this.c0.scale(a.c0, k);
    this.c1.scale(a.c1, k);
  }

  combine(a: Fp2, j: i32, b: Fp2, k: i32): void {
    this.c0.combine(a.c0, j, b.c0, k);
    this.c1.combine(a.c1, j, b.c1, k);
  }

  conjugate(a: Fp2): void {
    this.c0.copy(a.c0);
    this.c1.times(a.c1, -1);
  }

  /** ξ·a with ξ = XI + i, which multiplies the weight by XI + 1. */
  mulByXi(a: Fp2): void {
    const t = Scratch.of<Fp2>();
    t.times(a, XI);
    t.c1.add(t.c1, a.c0);
    this.c0.sub(t.c0, a.c1);
    this.c1.copy(t.c1);
  }

  /** 3b·a for the b of G2, normal. */
  mulBy3B(a: Fp2): void {
    if (M_TWIST && SMALL_3B) {
      this.mulByXi(a);
      this.scale(this, SMALL_3B);
    } else {
      this.mul(a, curve3B<Fp2>());
    }
  }

  mulByFp(a: Fp2, k: Fp): void {
    this.c0.mul(a.c0, k);
    this.c1.mul(a.c1, k);
  }

  reduce(a: Product2): void {
    this.c0.reduce(a.c0);
    this.c1.reduce(a.c1);
  }

  mul(a: Fp2, b: Fp2): void {
    const product = Product2.scratch();
    product.mul(a, b);
    this.reduce(product);
  }

  /** (a₀ + a₁)(a₀ − a₁) + 2a₀a₁·i. The weight of a counts four times. */
  sqr(a: Fp2): void {
    const sum = Scratch.of<Fp>();
    const difference = Scratch.of<Fp>();
    const twice = Scratch.of<Fp>();
    sum.add(a.c0, a.c1);
    difference.sub(a.c0, a.c1);
    twice.add(a.c0, a.c0);
    this.c1.mul(twice, a.c1);
    this.c0.mul(sum, difference);
  }

  dot(a: Fp2, b: Fp2, c: Fp2, d: Fp2): void {
    const sum = Product2.scratch();
    sum.dot(a, b, c, d);
    this.reduce(sum);
  }

  mulMinusSquare(a: Fp2, b: Fp2, c: Fp2, d: Fp2): void {
    const first = Product2.scratch();
    const second = Product2.scratch();
    first.mul(a, b);
    second.mulParallel(c, d);
    first.sub(first, second);
    this.reduce(first);
  }

  isZero(): Flag {
    return this.c0.isZero() & this.c1.isZero();
  }

  invert(a: Fp2): void {
    const norm = Scratch.of<Fp>();
    norm.dot(a.c0, a.c0, a.c1, a.c1);
    norm.invert(norm);
    this.conjugate(a);
    this.mulByFp(this, norm);
  }

  /** A root of a if the flag returned is 1, and otherwise of a times the field's `nonSquare`. Two powers in Fp. */
  root(a: Fp2): Flag {
    const square = Scratch.of<Fp2>();
    const norm = Scratch.of<Fp>();
    const d = Scratch.of<Fp>();
    const t = Scratch.of<Fp>();
    const x = Scratch.of<Fp>();
    // a is a square exactly if its norm is.
    norm.dot(a.c0, a.c0, a.c1, a.c1);
    const isSquare = norm.rootUpToSign(norm);
    square.mul(a, nonSquare<Fp2>());
    square.copyIf(a, isSquare);
    t.mul(norm, Scratch.nth(nonSquare<Fp2>(), 1).c0);
    norm.copyIf(t, isSquare ^ 1);

    // With d = (a₀ + √norm)/2, the root is (√d, a₁/2√d) if d is a square, and (a₁/2√−d, √−d) if not.
    d.add(square.c0, norm);
    d.mul(d, Fp.from(HALF));
    d.copyIf(square.c0, d.isZero());
    t.inverseRoot(d);
    x.mul(t, d);
    t.mul(t, Fp.from(HALF));
    t.mul(t, square.c1);
    norm.sqr(x);
    norm.sub(norm, d);
    const direct = norm.isZero();
    this.c0.times(t, -1);
    this.c0.copyIf(x, direct);
    this.c1.copy(x);
    this.c1.copyIf(t, direct);
    return isSquare;
  }

  /** ±1/√a for a square a, as in Fp. */
  inverseRoot(a: Fp2): void {
    this.root(a);
    this.invert(this);
  }

  /** As in Fp, by the norms. */
  areSquares(b: Fp2): i32 {
    const norms = Scratch.of<Fp2>();
    norms.c0.dot(this.c0, this.c0, this.c1, this.c1);
    norms.c1.dot(b.c0, b.c0, b.c1, b.c1);
    return norms.c0.areSquares(norms.c1);
  }

  isOdd(): Flag {
    return this.c0.isOdd() | (this.c0.isZero() & this.c1.isOdd());
  }

  isLarger(): Flag {
    return this.c1.isLarger() | (this.c1.isZero() & this.c0.isLarger());
  }

  /** Reads c1 ‖ c0, and says whether both are below p. */
  decode(bytes: usize): Flag {
    return this.c1.decode(bytes) & this.c0.decode(bytes + FIELD_BYTES);
  }

  encode(bytes: usize): void {
    this.c1.encode(bytes);
    this.c0.encode(bytes + FIELD_BYTES);
  }

  fromUniform(bytes: usize): usize {
    return this.c1.fromUniform(this.c0.fromUniform(bytes));
  }
}
