import type { WeierstrassPoint, WeierstrassPointCons } from '@noble/curves/abstract/weierstrass.js';
import type { Curve, CurveSpec, G1Point, PlainCurve } from '../groups.js';
import { type JsGroup, jsPoints } from './points.js';
import { jsScalars } from './scalars.js';

/** The width of noble's windows that costs least for two to four products of one base. */
const SHARED_WIDTH = 3;

/** Whatever noble's types say, its `mapToCurve` takes one bigint for Fp, and returns a point with its cofactor cleared. */
export const nobleMap = <U, F>(hasher: { mapToCurve: unknown }) => hasher.mapToCurve as (u: U) => WeierstrassPoint<F>;

/** A curve's scalars and G1. */
export const jsCurve = (spec: CurveSpec, Point: WeierstrassPointCons<bigint>, map: JsGroup<bigint>['map']): Curve => ({
  curve: spec.name,
  spec,
  backend: 'js',
  kernel: 'bigint',
  order: Point.Fn.ORDER,
  Fr: jsScalars(Point.Fn, spec.scalarSize),
  G1: jsPoints<bigint, G1Point>(spec, {
    name: spec.group,
    Point,
    modulus: Point.Fp.ORDER,
    map,
    coefficients: (a) => [a],
    element: ([a]) => a,
  }),
  scoped: (work) => work(),
});

export function jsPlainCurve(...given: Parameters<typeof jsCurve>): PlainCurve {
  const curve = jsCurve(...given);
  const { G1 } = curve;
  return {
    ...curve,
    multiplier(point) {
      // noble keeps a table with its point, so a copy takes it. The generator has a wider one already.
      const base = point === G1.base ? point : G1.add(point, G1.zero);
      if (base !== point) (base as unknown as WeierstrassPoint<bigint>).precompute(SHARED_WIDTH);
      return (k) => G1.mul(base, k);
    },
  };
}
