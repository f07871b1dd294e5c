// noble lacks BN P-256, so it is put together here from noble's tower, curves and Miller loop.
import { type BlsCurvePair, blsBasic } from '@noble/curves/abstract/bls.js';
import { Field } from '@noble/curves/abstract/modular.js';
import { type Fp12 as InFp12, psiFrobenius, tower12 } from '@noble/curves/abstract/tower.js';
import { weierstrass } from '@noble/curves/abstract/weierstrass.js';
import type { CurveSpec, Pairing } from '../groups.js';
import { bnPairing } from './bn.js';

const z = -0x6882f5c030b0a801n;
const q = 36n * z ** 4n + 36n * z ** 3n + 18n * z ** 2n + 6n * z + 1n;
const p = q + 6n * z ** 2n;
/** The twist is y² = x³ + 3ξ, with ξ = 1 + i. */
const twistB = { c0: 3n, c1: 3n };

const Fr = Field(q);
const tower = tower12({
  ORDER: p,
  X_LEN: 63,
  FP2_NONRESIDUE: [1n, 1n],
  Fp2mulByB: (a) => Fp2.mul(a, twistB),
  Fp12finalExponentiate: (f) => {
    const unitary = Fp12.div(Fp12.conjugate(f), f);
    return hardPart(Fp12.mul(Fp12.frobeniusMap(unitary, 2), unitary));
  },
});
const { Fp, Fp2, Fp12 }: ReturnType<typeof tower12> = tower;

/** The same power as in wasm/assembly/families/bn.ts, under the same names. */
function hardPart(f: InFp12): InFp12 {
  const product = (...factors: InFp12[]): InFp12 => factors.reduce((a, b) => Fp12.mul(a, b));
  const toZ = (g: InFp12): InFp12 => Fp12.conjugate(Fp12._cyclotomicExp(g, -z));
  const twice = Fp12._cyclotomicSquare(toZ(f));
  const sixfold = product(Fp12._cyclotomicSquare(twice), twice);
  const squared = toZ(sixfold);
  const a = product(toZ(Fp12._cyclotomicSquare(squared)), squared, sixfold);
  const b = product(a, Fp12.conjugate(twice));
  const images = [b, a, product(b, Fp12.conjugate(f))].map((g, i) => Fp12.frobeniusMap(g, i + 1));
  return product(a, squared, f, ...images);
}

const twist = Fp2.inv(Fp2.NONRESIDUE);
const { psi, G2psi } = psiFrobenius(Fp, Fp2, twist);

const G1 = weierstrass({ p, n: q, h: 1n, a: 0n, b: 3n, Gx: 1n, Gy: 2n }, { Fp, Fn: Fr, allowInfinityPoint: true });
const G2 = weierstrass(
  {
    p: Fp2.ORDER,
    n: q,
    h: 2n * p - q,
    a: Fp2.ZERO,
    b: twistB,
    Gx: {
      c0: 0xfe0c3350b4c96c2028560f577c28913ace1c539a12bf843cd22616b689c09efbn,
      c1: 0x4ea66057738ac054db5ae1c637d813b924dd78e287d03589d269ed34a37e6a2bn,
    },
    Gy: {
      c0: 0x702046e7c542a3b376770d75124e3e51efcb24758d615848e909b481bedc27ffn,
      c1: 0x554e3bcd388c29042eea649297eb29f8b4cbe80821a98b3e01281114aad049bn,
    },
  },
  {
    Fp: Fp2,
    Fn: Fr,
    allowInfinityPoint: true,
    isTorsionFree: (Point, Q) => Q.multiplyUnsafe(p - q).equals(G2psi(Point, Q)),
  },
);

export const bnP256: BlsCurvePair = blsBasic({ ...tower, Fr }, G1, G2, {
  ateLoopSize: -(6n * z + 2n),
  xNegative: true,
  twistType: 'multiplicative',
  // The loop has run on −(6z + 2), so it closes with −ψ(Q) and +ψ²(Q).
  postPrecompute(x, y, w, Qx, Qy, add) {
    const once = psi(Qx, Qy);
    const { Rx, Ry, Rz } = add(x, y, w, once[0], Fp2.neg(once[1]));
    add(Rx, Ry, Rz, ...psi(...once));
  },
});

export const create = (spec: CurveSpec<'bn-p256'>): Pairing<'bn-p256'> => bnPairing(spec, bnP256, z, twist);
