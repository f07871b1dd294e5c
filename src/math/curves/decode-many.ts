// Many public points of G1, with their subgroup checks shared.
//
// Only sums of random subsets are checked. A point outside G1 changes whether a sum is inside, so each sum shows it with
// probability at least 1/2. Longer weights would do little better, since the cofactor may have 3 as a factor.
import { systemRandom } from '../../core/random.js';
import type { Pacer } from '../../core/task.js';
import type { Curve, G1Point } from './groups.js';

/** Each pass checks eight sums, so a bad point escapes all with probability 2^−128. */
const PASSES = 16;
/** Fewer points are faster one by one. */
const WORTH_SHARING = 400;
/** Points that are decoded between two breaths. */
const RUN = 8;

/** Puts each point in one of 256 buckets, and for each bit of a bucket's number checks the sum of those that have it. */
function checkSubsets({ G1 }: Curve, points: G1Point[]): void {
  const buckets = new Array<G1Point>(256).fill(G1.zero);
  for (const [i, bucket] of systemRandom(points.length).entries()) buckets[bucket] = G1.add(buckets[bucket], points[i]);
  for (let half = 128; half > 0; half >>= 1) {
    let sum = G1.zero;
    for (let i = 0; i < half; i++) {
      sum = G1.add(sum, buckets[half + i]);
      buckets[i] = G1.add(buckets[i], buckets[half + i]);
    }
    G1.fromCoordinates(G1.toCoordinates(sum));
  }
}

async function decodeEach({ G1, scoped }: Curve, encodings: Uint8Array[], pacer: Pacer, decode = G1.decode) {
  const points: G1Point[] = [];
  for (let at = 0; at < encodings.length; at += RUN) {
    scoped(() => points.push(...encodings.slice(at, at + RUN).map((bytes) => G1.keep(decode(bytes)))));
    await pacer.breathe();
  }
  return points;
}

/** `G1.decode` of each, with the same refusals. */
export async function decodeMany(curve: Curve, encodings: Uint8Array[], pacer: Pacer): Promise<G1Point[]> {
  const unchecked = curve.spec.cofactor && encodings.length >= WORTH_SHARING ? curve.G1.decodeUnchecked : undefined;
  const points = await decodeEach(curve, encodings, pacer, unchecked);
  for (let pass = 0; unchecked && pass < PASSES; pass++) {
    curve.scoped(() => checkSubsets(curve, points));
    await pacer.breathe();
  }
  return points;
}

/** Points of the curve that may have a part outside G1. They serve only in sums, each of which must pass `partInG1`. */
export const decodeSummands = (curve: Curve, encodings: Uint8Array[], pacer: Pacer): Promise<G1Point[]> =>
  decodeEach(curve, encodings, pacer, curve.G1.decodeUnchecked);

/** What is left of a point without its part outside G1. The point may be secret. */
export function partInG1({ Fr, G1, spec: { cofactor }, scoped }: Curve, P: G1Point): G1Point {
  if (!cofactor) return P;
  return scoped(() => {
    let [multiple, h] = [G1.zero, Fr.zero];
    for (const bit of cofactor.toString(2)) {
      [multiple, h] = [G1.add(multiple, multiple), Fr.add(h, h)];
      if (bit === '1') [multiple, h] = [G1.add(multiple, P), Fr.add(h, Fr.one)];
    }
    return G1.keep(G1.mul(multiple, Fr.inv(h)));
  });
}
