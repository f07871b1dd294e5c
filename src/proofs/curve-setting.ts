// What a scheme on a curve is written with: the groups, the transcript hashes and randomness.

import { systemRandom } from '../core/random.js';
import { temporary } from '../core/scratch.js';
import type { Curve, G1Point, G2Point, Pair, Pairing, Scalar, ScalarField } from '../math/curves/groups.js';
import { perLabel, type Suite } from './suite.js';

const WEIGHT_SIZE = 16;

export type HashTo<T> = (label: string, ...items: Uint8Array[]) => T;

export interface CurveSetting extends Curve, Suite {
  /** A uniform scalar in [1, q−1]. */
  scalar(): Scalar;
  /** Several, from one call to the generator. */
  scalars(count: number): Scalar[];
  /** Non-zero 128-bit batch weights. Always from the system generator, since they show in no output. */
  weights(count: number): Scalar[];
  readonly Hs: HashTo<Scalar>;
  readonly H1: HashTo<G1Point>;
}

export interface PairingSetting extends Omit<CurveSetting, 'curve'>, Pairing {
  readonly H2: HashTo<G2Point>;
  /** Whether Π e(Pᵢ, Qᵢ) = 1. */
  pairsToOne(pairs: readonly Pair[]): boolean;
}

/** Scalars other than zero, each reduced from `size` random bytes. */
export function drawScalars(
  Fr: ScalarField,
  random: (length: number) => Uint8Array,
  count: number,
  size: number,
): Scalar[] {
  const bytes = random(count * size);
  const scalars = new Array<Scalar>(count);
  const piece = temporary(size);
  for (let n = 0; n < count; n++) {
    for (let i = 0; i < size; i++) piece[i] = bytes[n * size + i];
    const k = Fr.reduce(piece);
    scalars[n] = Fr.isZero(k) ? drawScalars(Fr, random, 1, size)[0] : k;
  }
  bytes.fill(0);
  piece.fill(0);
  return scalars;
}

export const batchWeights = (Fr: ScalarField, count: number): Scalar[] =>
  drawScalars(Fr, systemRandom, count, WEIGHT_SIZE);

function hashTo<T>({ spec }: Curve, suite: Suite, size: number, map: (uniform: Uint8Array) => T): HashTo<T> {
  const expander = perLabel((label) => new spec.Expander(suite.dst(label), size));
  return (label, ...items) => map(expander(label).expandItems(items));
}

export function curveSetting(curve: Curve, suite: Suite): CurveSetting {
  const { Fr, G1 } = curve;
  const wide = curve.spec.L.scalar;
  return {
    ...curve,
    ...suite,
    scalar: () => drawScalars(Fr, suite.randomBytes, 1, wide)[0],
    scalars: (count) => drawScalars(Fr, suite.randomBytes, count, wide),
    weights: (count) => batchWeights(Fr, count),
    Hs: hashTo(curve, suite, wide, Fr.reduce),
    H1: hashTo(curve, suite, G1.uniformSize, G1.fromUniform),
  };
}

export const pairingSetting = (pairing: Pairing, suite: Suite): PairingSetting => ({
  ...curveSetting(pairing, suite),
  ...pairing,
  H2: hashTo(pairing, suite, pairing.G2.uniformSize, pairing.G2.fromUniform),
  pairsToOne: (pairs) => pairing.GT.isOne(pairing.pair(pairs)),
});
