// Points of y² = x³ + ax + b over Fp or Fp2, for a = 0 or −3, in homogeneous coordinates with normal limbs.
//
// Addition is complete (Renes, Costello and Batina, "Complete addition formulas for prime order elliptic curves"): it has
// no special case on a curve of odd order, so it never branches. Costs count reduced products M and squares S, and
// sums of two products D.

import { invertAll } from '../field/batch';
import { Scratch } from '../field/scratch';
import { Flag } from '../field/words';
import { A_IS_ZERO, endomorphism, LATTICE_1, LATTICE_2 } from '../generated/constants';
import { FP_SIZE } from '../generated/limbs';
import { mergeAffine } from './affine';
import { Picks } from './fixed';
import { doubleJacobian } from './jacobian';
import { takeWork } from './memory';
import { Lattice } from './split';

/** The shortest run of doublings that repays the change to Jacobian coordinates and back. */
const JACOBIAN_RUN = 4;

@unmanaged
@final
export class Point<F> {
  @inline get at(): usize {
    return changetype<usize>(this);
  }

  @inline get x(): F {
    return changetype<F>(this);
  }

  @inline get y(): F {
    return Scratch.nth(this.x, 1);
  }

  @inline get z(): F {
    return Scratch.nth(this.x, 2);
  }

  /** Whether this is G1, and not G2. */
  @inline get overFp(): bool {
    return offsetof<F>() === FP_SIZE;
  }

  // What follows, down to `storeEntries`, is what multiply.ts and fixed.ts ask of a group.

  @inline get size(): usize {
    return 3 * offsetof<F>();
  }

  /** An entry of a fixed-base table is an affine point: x and y alone. */
  @inline get entrySize(): usize {
    return 2 * offsetof<F>();
  }

  @inline get lattice(): Lattice {
    return changetype<Lattice>(offsetof<F>() === FP_SIZE ? LATTICE_1 : LATTICE_2);
  }

  /** A temporary of the same type. */
  @inline scratch(): Point<F> {
    return changetype<Point<F>>(memory.data(3 * offsetof<F>(), 16));
  }

  setIdentity(): void {
    this.x.copy(this.x.zero);
    this.y.copy(this.x.one);
    this.z.copy(this.x.zero);
  }

  copy(a: Point<F>): void {
    this.x.copy(a.x);
    this.y.copy(a.y);
    this.z.copy(a.z);
  }

  copyIf(a: Point<F>, flag: Flag): void {
    this.x.copyIf(a.x, flag);
    this.y.copyIf(a.y, flag);
    this.z.copyIf(a.z, flag);
  }

  negateIf(flag: Flag): void {
    this.y.negateIf(flag);
  }

  @inline negateEntryIf(flag: Flag): void {
    this.negateIf(flag);
  }

  /** A sum of entries is a point as it is. */
  @inline fromEntries(): void {}

  /** 6M + 3D. */
  add(a: Point<F>, b: Point<F>): void {
    const xx = Scratch.of<F>();
    const yy = Scratch.of<F>();
    const zz = Scratch.of<F>();
    const xy = Scratch.of<F>();
    const xz = Scratch.of<F>();
    const yz = Scratch.of<F>();
    xx.mul(a.x, b.x);
    yy.mul(a.y, b.y);
    zz.mul(a.z, b.z);
    crossTerm(xy, a.x, a.y, b.x, b.y, xx, yy);
    crossTerm(xz, a.x, a.z, b.x, b.z, xx, zz);
    crossTerm(yz, a.y, a.z, b.y, b.z, yy, zz);
    this.fromProducts(xx, yy, zz, xy, xz, yz);
  }

  /** a + b for an affine b. 5M + 3D. */
  addEntry(a: Point<F>, b: Point<F>): void {
    const xx = Scratch.of<F>();
    const yy = Scratch.of<F>();
    const xy = Scratch.of<F>();
    const xz = Scratch.of<F>();
    const yz = Scratch.of<F>();
    xx.mul(a.x, b.x);
    yy.mul(a.y, b.y);
    crossTerm(xy, a.x, a.y, b.x, b.y, xx, yy);
    xz.mul(a.z, b.x);
    yz.mul(a.z, b.y);
    xz.add(xz, a.x);
    yz.add(yz, a.y);
    this.fromProducts(xx, yy, a.z, xy, xz, yz);
  }

  /** 2^count·a, for a count of at least 1. */
  doubleTimes(a: Point<F>, count: i32): void {
    if (count >= JACOBIAN_RUN) {
      this.toJacobian(a);
      for (let i = 0; i < count; i++) this.doubleJacobian(this);
      this.fromJacobian(this);
      this.y.copyIf(this.y.one, this.z.isZero());
    } else {
      this.double(a);
      for (let i = 1; i < count; i++) this.double(this);
    }
  }

  toJacobian(a: Point<F>): void {
    const zz = Scratch.of<F>();
    zz.sqr(a.z);
    this.x.mul(a.x, a.z);
    this.y.mul(a.y, zz);
    this.z.copy(a.z);
  }

  /** The identity becomes all zeros. */
  fromJacobian(a: Point<F>): void {
    const zz = Scratch.of<F>();
    zz.sqr(a.z);
    this.x.mul(a.x, a.z);
    this.y.copy(a.y);
    this.z.mul(a.z, zz);
  }

  /** Doubles in Jacobian coordinates, which have no special case either. 2M + 3S + 1D for a = 0. */
  doubleJacobian(a: Point<F>): void {
    if (!A_IS_ZERO) {
      doubleJacobian(this, a);
      return;
    }
    const slope = Scratch.of<F>();
    const yy = Scratch.of<F>();
    const s = Scratch.of<F>();
    const t = Scratch.of<F>();
    const x = this.x;
    slope.sqr(a.x);
    yy.sqr(a.y);
    t.add(a.y, a.y);
    this.z.mul(a.z, t);
    slope.times(slope, 3); // 3X²
    slope.carry(slope);
    t.times(yy, 4);
    s.mul(a.x, t); // 4XY²
    x.sqr(slope);
    t.add(t, t);
    t.carry(t);
    x.sub(x, s);
    x.sub(x, s);
    x.carry(x);
    s.sub(s, x);
    this.y.mulMinusSquare(slope, s, yy, t);
  }

  /** (βx, y) on G1, and on G2 the Frobenius map carried over to the twist. Each multiplies by its lattice's λ. */
  endomorphism(a: Point<F>): void {
    this.x.conjugate(a.x);
    this.y.conjugate(a.y);
    this.z.conjugate(a.z);
    this.x.mul(this.x, endomorphism<F>());
    if (!this.overFp) this.y.mul(this.y, Scratch.nth(endomorphism<F>(), 1));
  }

  /** Adds entries in pairs while that pays, and returns how far apart the remaining ones are. */
  @inline mergeEntries(picks: Picks): i32 {
    return mergeAffine<F>(picks);
  }

  /** Writes this point and the `count` − 1 after it as entries, the identity as (0, 0). Their z is lost. */
  storeEntries(entries: usize, count: i32): void {
    invertAll(this.z, this.size, count, changetype<F>(takeWork(offsetof<F>() * count)));
    for (let i = 0; i < count; i++) {
      const point = changetype<Point<F>>(this.at + this.size * i);
      const entry = changetype<Point<F>>(entries + this.entrySize * i);
      entry.x.mul(point.x, point.z);
      entry.y.mul(point.y, point.z);
    }
  }

  isIdentity(): Flag {
    return this.z.isZero();
  }

  equals(b: Point<F>): Flag {
    const x = Scratch.of<F>();
    const y = Scratch.of<F>();
    const minusZ = Scratch.of<F>();
    minusZ.times(this.z, -1);
    x.dot(this.x, b.z, b.x, minusZ);
    y.dot(this.y, b.z, b.y, minusZ);
    return x.isZero() & y.isZero();
  }

  /** With B = 3b·Z²: (2XY(Y² − 3B) : (Y² − 3B)(Y² + B) + 8Y²B : 8Y³Z). 4M + 2S + 1D for a = 0. */
  private double(a: Point<F>): void {
    if (!A_IS_ZERO) {
      this.add(a, a);
      return;
    }
    const yy = Scratch.of<F>();
    const b = Scratch.of<F>();
    const xy = Scratch.of<F>();
    const yz = Scratch.of<F>();
    const minus = Scratch.of<F>();
    const plus = Scratch.of<F>();
    plus.add(a.y, a.y);
    b.sqr(a.z);
    yy.sqr(a.y);
    b.mulBy3B(b);
    xy.mul(a.x, plus);
    yz.mul(a.z, plus);
    minus.times(b, -3);
    minus.add(minus, yy);
    plus.add(yy, b);
    yy.times(yy, 4);
    b.add(b, b);
    this.y.dot(minus, plus, yy, b);
    this.x.mul(xy, minus);
    this.z.mul(yy, yz);
  }

  /** The sum of two points from the products of their coordinates, where `xy` is X₁Y₂ + X₂Y₁ and so on. */
  private fromProducts(xx: F, yy: F, zz: F, xy: F, xz: F, yz: F): void {
    const u = Scratch.of<F>();
    const e = Scratch.of<F>();
    const f = Scratch.of<F>();
    const minus = Scratch.of<F>();
    const plus = Scratch.of<F>();
    u.mulBy3B(zz); // a·xz + 3b·zz
    e.times(xx, 3); // 3·xx + a·zz
    f.mulBy3B(xz); // 3b·xz + a·xx − a²·zz
    if (!A_IS_ZERO) {
      minus.times(xz, 3);
      u.sub(u, minus);
      u.carry(u);
      minus.times(zz, 3);
      plus.times(zz, 9);
      plus.add(plus, e);
      f.sub(f, plus);
      f.carry(f);
      e.sub(e, minus);
    }
    minus.sub(yy, u);
    plus.add(yy, u);
    u.times(yz, -1);
    this.y.dot(plus, minus, e, f);
    this.z.dot(yz, plus, xy, e);
    this.x.dot(xy, minus, u, f);
  }
}

/** r = a₀b₁ + a₁b₀, given `low` = a₀b₀ and `high` = a₁b₁. It has weight 3. */
function crossTerm<F>(r: F, a0: F, a1: F, b0: F, b1: F, low: F, high: F): void {
  const sumA = Scratch.of<F>();
  const sumB = Scratch.of<F>();
  const both = Scratch.of<F>();
  sumA.add(a0, a1);
  sumB.add(b0, b1);
  both.add(low, high);
  r.mul(sumA, sumB);
  r.sub(r, both);
}
