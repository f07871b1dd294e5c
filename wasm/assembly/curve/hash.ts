// RFC 9380's maps from a field element to a curve, in constant time.
import { Fp } from '../field/fp';
import { Scratch } from '../field/scratch';
import {
  curveB,
  isogenyKernel,
  KERNEL_POINTS_1,
  KERNEL_POINTS_2,
  mapConstants,
  nonSquare,
} from '../generated/constants';
import { clearCofactor, mapToCurve } from '../generated/family';
import { Point } from './point';

function constant<F>(i: i32): F {
  return Scratch.nth(mapConstants<F>(), i);
}

/** Simplified Shallue-van de Woestijne-Ulas, onto y² = g(x) = x³ + Ax + B. The constants are A, B, −B/A and B/ZA. */
export function mapSswu<F>(r: Point<F>, u: F): void {
  const zuu = Scratch.of<F>();
  const t = Scratch.of<F>();
  t.sqr(u);
  zuu.mul(t, nonSquare<F>());
  t.add(zuu, t.one);
  t.mul(t, zuu);
  const exceptional = t.isZero();
  t.invert(t);
  t.add(t, t.one);
  r.x.mul(t, constant<F>(2)); // (−B/A)(1 + 1/(Z²u⁴ + Zu²))
  r.x.copyIf(constant<F>(3), exceptional);
  t.sqr(r.x);
  t.add(t, constant<F>(0));
  t.dot(t, r.x, constant<F>(1), t.one);

  // If g(x) is not a square, g(Zu²·x) = (Zu³)²·Z·g(x) is.
  const notSquare = r.y.root(t) ^ 1;
  t.mul(r.x, zuu);
  r.x.copyIf(t, notSquare);
  t.mul(zuu, u);
  t.mul(t, r.y);
  r.y.copyIf(t, notSquare);
  r.y.negateIf(r.y.isOdd() ^ u.isOdd());
  r.z.copy(t.one);
}

/**
 * The same map over Fp for A = −3, where no isogeny needs an affine point. It keeps x as a fraction n/d, so it takes one
 * power and no inversion.
 */
export function mapSswuAsFraction(r: Point<Fp>, u: Fp): void {
  const zuu = Scratch.of<Fp>();
  const cube = Scratch.of<Fp>();
  const top = Scratch.of<Fp>();
  const s = Scratch.of<Fp>();
  const t = Scratch.of<Fp>();
  t.sqr(u);
  zuu.mul(t, nonSquare<Fp>());
  t.add(zuu, t.one);
  r.z.mul(t, zuu); // d = Z²u⁴ + Zu²
  const exceptional = r.z.isZero();
  t.add(r.z, t.one);
  r.x.mul(t, constant<Fp>(2)); // n = (−B/A)(d + 1)
  r.x.copyIf(constant<Fp>(3), exceptional);
  r.z.copyIf(t.one, exceptional);

  // g(n/d) = top/d³, and y is a root of that or of its negative.
  t.sqr(r.z);
  cube.mul(t, r.z);
  t.times(t, 3);
  s.sqr(r.x);
  s.sub(s, t);
  top.dot(s, r.x, cube, constant<Fp>(1));
  s.mul(top, cube);
  r.y.inverseRoot(s);
  r.y.mul(r.y, top);
  t.sqr(r.y);
  t.mul(t, cube);
  t.sub(t, top);
  const notSquare = t.isZero() ^ 1;
  t.mul(r.x, zuu);
  r.x.copyIf(t, notSquare);
  t.mul(zuu, u);
  t.mul(t, Scratch.nth(nonSquare<Fp>(), 1));
  t.mul(t, r.y);
  r.y.copyIf(t, notSquare);
  r.y.negateIf(r.y.isOdd() ^ u.isOdd());
  r.y.mul(r.y, r.z);
}

/**
 * Vélu's formulas on an affine point. With d = x − x(Q) for each pair ±Q of the kernel, the image is
 * (x + Σ (vd + u)/d², y·(1 − Σ (vd + 2u)/d³)), scaled by the constants 4 and 5. A point of the kernel gives the identity.
 */
export function applyIsogeny<F>(r: Point<F>): void {
  const xTop = Scratch.of<F>();
  const yTop = Scratch.of<F>();
  const below = Scratch.of<F>();
  const below2 = Scratch.of<F>();
  const d = Scratch.of<F>();
  const power = Scratch.of<F>();
  const term = Scratch.of<F>();
  // The sums so far are xTop/below² and yTop/below³, and r.z holds below³.
  xTop.copy(r.x);
  yTop.copy(d.one);
  below.copy(d.one);
  below2.copy(d.one);
  for (let i = 0; i < (r.overFp ? KERNEL_POINTS_1 : KERNEL_POINTS_2); i++) {
    const kernelX = Scratch.nth(isogenyKernel<F>(), 3 * i);
    const u = Scratch.nth(kernelX, 2);
    d.sub(r.x, kernelX);
    term.mul(d, Scratch.nth(kernelX, 1));
    term.add(term, u);
    power.sqr(d);
    xTop.dot(xTop, power, term, below2);
    below.mul(below, d);
    below2.mul(below2, power);
    term.add(term, u);
    term.times(term, -1);
    power.mul(power, d);
    yTop.dot(yTop, power, term, r.z);
    r.z.mul(r.z, power);
  }
  r.x.mul(xTop, below);
  r.x.mul(r.x, constant<F>(4));
  r.y.mul(r.y, yTop);
  r.y.mul(r.y, constant<F>(5));
}

/** With g(n/d) = top/d³ for g(x) = x³ + b, writes top, and r = top·d³, which is a square exactly if g(n/d) is. */
function rightSideOfFraction<F>(r: F, top: F, n: F, d: F): void {
  r.sqr(d);
  r.mul(r, d);
  top.sqr(n);
  top.dot(top, n, r, curveB<F>());
  r.mul(r, top);
}

/**
 * Shallue-van de Woestijne with Z = 1, for a = 0. The constants are g(1), −1/2, √(−3g(1)) and −4g(1)/3.
 * It keeps x as a fraction, so over Fp it takes two Jacobi symbols and one power, and no inversion.
 */
export function mapSvdw<F>(r: Point<F>, u: F): void {
  const plus = Scratch.of<F>();
  const minus = Scratch.of<F>();
  const w = Scratch.of<F>();
  const first = Scratch.of<F>();
  const second = Scratch.of<F>();
  const top = Scratch.of<F>();
  const t = Scratch.of<F>();
  t.sqr(u);
  t.mul(t, constant<F>(0));
  plus.combine(t.one, 1, t, 1);
  minus.sub(t.one, t);
  // The RFC divides by plus·minus, and takes 1/0 as 0.
  const exceptional = plus.isZero() | minus.isZero();
  w.mul(u, constant<F>(2));
  w.copyIf(t.zero, exceptional);
  t.sqr(plus);
  t.copyIf(t.zero, exceptional);
  plus.copyIf(t.one, exceptional);
  minus.copyIf(t.one, exceptional);

  // The first of −1/2 − w/plus, −1/2 + w/plus and 1 − (4g(1)/3)(plus/minus)² that is on the curve.
  r.z.sqr(minus);
  r.x.dot(t, constant<F>(3), r.z, t.one);
  t.mul(plus, constant<F>(1));
  first.combine(t, 1, w, -1);
  second.combine(t, 1, w, 1);
  rightSideOfFraction(t, top, first, plus);
  rightSideOfFraction(w, top, second, plus);
  const squares = t.areSquares(w); // no point has y = 0
  r.x.copyIf(second, squares >> 1);
  r.x.copyIf(first, squares & 1);
  r.z.copyIf(plus, (squares | (squares >> 1)) & 1);
  rightSideOfFraction(t, top, r.x, r.z);
  r.y.inverseRoot(t);
  r.y.mul(r.y, top);
  r.y.negateIf(r.y.isOdd() ^ u.isOdd());
  r.y.mul(r.y, r.z);
}

/** Maps each of `count` field elements, adds the points and clears the cofactor. */
export function hashToCurve<F>(r: Point<F>, uniform: usize, count: i32): void {
  const u = Scratch.of<F>();
  const mapped = r.scratch();
  r.setIdentity();
  for (let i = 0; i < count; i++) {
    uniform = u.fromUniform(uniform);
    mapToCurve(mapped, u);
    r.add(r, mapped);
  }
  clearCofactor(r);
}
