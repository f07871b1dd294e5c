// Jacobian coordinates over Fp for a = −3, where a multiplication spends its time. No sum is carried: X has a weight of at
// most 4, Z of at most 3, and Y is normal. Products that do not wait for each other are neighbours, so that they overlap.
import { Fp } from '../field/fp';
import { Product } from '../field/product';
import { Scratch } from '../field/scratch';
import { Point } from './point';

/** r = 2a, for any a. 3M + 5S, with 7 reductions. */
export function doubleJacobian(r: Point<Fp>, a: Point<Fp>): void {
  const zz = Scratch.of<Fp>();
  const yy = Scratch.of<Fp>();
  const slope = Scratch.of<Fp>();
  const s = Scratch.of<Fp>();
  const t = Scratch.of<Fp>();
  const u = Scratch.of<Fp>();
  const y = Product.scratch();
  const fourth = Product.scratch();
  zz.sqr(a.z);
  t.add(a.y, a.z);
  yy.sqr(a.y);
  s.add(a.x, zz);
  u.sub(a.x, zz);
  r.z.sqr(t);
  slope.mul(s, u);
  zz.add(zz, yy);
  yy.add(yy, yy);
  t.add(yy, yy);
  r.z.sub(r.z, zz); // 2YZ
  s.mul(a.x, t); // 4XY²
  t.add(slope, slope);
  slope.add(slope, t); // 3(X² − Z⁴)
  r.x.sqr(slope);
  fourth.sqr(yy);
  t.add(s, s);
  r.x.sub(r.x, t);
  s.sub(s, r.x);
  y.mul(slope, s);
  y.less(fourth, fourth); // 8Y⁴
  r.y.reduce(y);
}

/** r += b for an affine b. r is neither the identity, nor b, nor −b. 8M + 3S, with 10 reductions. */
export function addEntryJacobian(r: Point<Fp>, b: Point<Fp>): void {
  const zz = Scratch.of<Fp>();
  const run = Scratch.of<Fp>();
  const rise = Scratch.of<Fp>();
  const square = Scratch.of<Fp>();
  const cube = Scratch.of<Fp>();
  const v = Scratch.of<Fp>();
  zz.sqr(r.z);
  rise.mul(b.y, r.z);
  run.mul(b.x, zz);
  rise.mul(rise, zz);
  run.sub(run, r.x);
  square.sqr(run);
  r.z.mul(r.z, run);
  rise.sub(rise, r.y);
  cube.mul(square, run);
  v.mul(square, r.x);
  r.x.sqr(rise);
  square.add(v, v);
  square.add(square, cube);
  r.x.sub(r.x, square);
  v.sub(v, r.x);
  cube.times(cube, -1);
  r.y.dot(rise, v, r.y, cube);
}
