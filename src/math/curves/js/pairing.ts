import type { BlsCurvePair } from '@noble/curves/abstract/bls.js';
import type { Fp2 } from '@noble/curves/abstract/tower.js';
import type { WeierstrassPoint } from '@noble/curves/abstract/weierstrass.js';
import type { CurveSpec, G2Point, Pairing } from '../groups.js';
import { jsCurve } from './curve.js';
import { type JsGroup, jsPoints } from './points.js';
import { inTarget, jsTarget } from './target.js';

type Lines = ReturnType<BlsCurvePair['utils']['calcPairingPrecomputes']>;

/** Pairs in one Miller loop. It bounds the memory that unprepared lines take. */
const PAIRS_PER_LOOP = 32;

export function jsPairing<Name extends string>(
  spec: CurveSpec<Name>,
  noble: BlsCurvePair,
  mapToG1: JsGroup<bigint>['map'],
  mapToG2: JsGroup<Fp2>['map'],
): Pairing<Name> {
  const { Fp, Fp12 } = noble.fields;
  const curve = jsCurve(spec, noble.G1.Point, mapToG1);
  /** The `prepared` points, with their lines once they have been paired. */
  const kept = new WeakMap<G2Point, Lines | undefined>();

  const G2 = jsPoints<Fp2, G2Point>(spec, {
    name: 'G2',
    Point: noble.G2.Point,
    modulus: Fp.ORDER,
    map: mapToG2,
    coefficients: ({ c0, c1 }) => [c0, c1],
    element: ([c0, c1]) => ({ c0, c1 }),
  });

  function prepared(Q: G2Point): G2Point {
    if (!kept.has(Q)) kept.set(Q, undefined);
    return Q;
  }

  function linesOf(Q: G2Point): Lines {
    const lines = kept.get(Q) ?? noble.utils.calcPairingPrecomputes(Q as unknown as WeierstrassPoint<Fp2>);
    if (kept.has(Q)) kept.set(Q, lines);
    return lines;
  }

  prepared(G2.base);
  return {
    ...curve,
    curve: spec.name,
    G2,
    GT: jsTarget(spec, Fp12, Fp.ORDER, curve.order),
    prepared,
    // Not noble's `pairingBatch`, which checks subgroups again and recomputes all lines.
    pair(pairs) {
      const proper = pairs.filter(([P, Q]) => !curve.G1.isZero(P) && !G2.isZero(Q));
      let f = Fp12.ONE;
      for (let at = 0; at < proper.length; at += PAIRS_PER_LOOP) {
        const loop = proper.slice(at, at + PAIRS_PER_LOOP).map(([P, Q]): [Lines, bigint, bigint] => {
          const { x, y } = (P as unknown as WeierstrassPoint<bigint>).toAffine();
          return [linesOf(Q), x, y];
        });
        f = at === 0 ? noble.millerLoopBatch(loop) : Fp12.mul(f, noble.millerLoopBatch(loop));
      }
      return inTarget(Fp12.finalExponentiate(f));
    },
  };
}
