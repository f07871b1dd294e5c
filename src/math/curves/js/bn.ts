// noble has no hashing to BN curves, so the maps are here: RFC 9380's Shallue-van de Woestijne map with Z = 1.
import type { BlsCurvePair } from '@noble/curves/abstract/bls.js';
import type { IField } from '@noble/curves/abstract/modular.js';
import type { Fp2 } from '@noble/curves/abstract/tower.js';
import type { WeierstrassPoint, WeierstrassPointCons } from '@noble/curves/abstract/weierstrass.js';
import type { CurveSpec, Pairing } from '../groups.js';
import { jsPairing } from './pairing.js';
import { squareRoot } from './points.js';

function svdw<F>(Point: WeierstrassPointCons<F>): (t: F) => WeierstrassPoint<F> {
  const K = Point.Fp as IField<F> & { isOdd(a: F): boolean };
  const f = (x: F): F => K.add(K.mul(K.sqr(x), x), Point.CURVE().b);
  const withSign = (y: F, odd: boolean): F => (K.isOdd(y) === odd ? y : K.neg(y));
  const c1 = f(K.ONE);
  const c2 = K.neg(K.inv(K.mul(K.ONE, 2n)));
  const c3 = withSign(K.sqrt(K.neg(K.mul(c1, 3n))), false);
  const c4 = K.neg(K.div(K.mul(c1, 4n), K.mul(K.ONE, 3n)));

  return (t) => {
    const s = K.mul(c1, K.sqr(t));
    const [minus, plus] = [K.sub(K.ONE, s), K.add(K.ONE, s)];
    const product = K.mul(minus, plus);
    const i = K.is0(product) ? K.ZERO : K.inv(product);
    const w = K.mul(K.mul(t, minus), K.mul(i, c3));
    const pointAt = (x: F): WeierstrassPoint<F> | undefined => {
      const y = squareRoot(K, f(x));
      return y === undefined ? undefined : new Point(x, withSign(y, K.isOdd(t)), K.ONE);
    };
    // One of the three candidates is always on the curve.
    const third = (): F => K.add(K.ONE, K.mul(c4, K.sqr(K.mul(K.sqr(plus), i))));
    return (pointAt(K.sub(c2, w)) ?? pointAt(K.add(c2, w)) ?? pointAt(third())) as WeierstrassPoint<F>;
  };
}

/** The curve with parameter `z`, whose twist is y² = x³ + b/`twist`. */
export function bnPairing<Name extends string>(
  spec: CurveSpec<Name>,
  noble: BlsCurvePair,
  z: bigint,
  twist: Fp2,
): Pairing<Name> {
  const { Fp, Fp2 } = noble.fields;
  const { Point } = noble.G2;
  const [psiX, psiY] = [3n, 2n].map((d) => Fp2.pow(twist, (Fp.ORDER - 1n) / d));
  const conj = (a: Fp2): Fp2 => Fp2.frobeniusMap(a, 1);
  const psi = (Q: WeierstrassPoint<Fp2>): WeierstrassPoint<Fp2> =>
    new Point(Fp2.mul(conj(Q.X), psiX), Fp2.mul(conj(Q.Y), psiY), conj(Q.Z));
  const mapToTwist = svdw(Point);

  // z·Q + ψ(3z·Q) + ψ²(z·Q) + ψ³(Q)
  function clearCofactor(Q: WeierstrassPoint<Fp2>): WeierstrassPoint<Fp2> {
    const zQ = z < 0n ? Q.negate().multiplyUnsafe(-z) : Q.multiplyUnsafe(z);
    const thrice = zQ.double().add(zQ);
    return zQ.add(psi(thrice.add(psi(zQ.add(psi(Q))))));
  }

  return jsPairing(spec, noble, svdw(noble.G1.Point), (u) => clearCofactor(mapToTwist(u)));
}
