import type { G1Point, GtElement, Pair, Term } from '../../math/groups.js';
import type { PairingKit } from '../../math/kit.js';

/** Sums and pairing products with their terms as arguments, so that an equation fits a line. */
export const notation = ({ G1, pair, pairsToOne }: PairingKit) => ({
  sum: (...terms: Term<G1Point>[]): G1Point => G1.msm(terms),
  sumVartime: (...terms: Term<G1Point>[]): G1Point => G1.msmVartime(terms),
  e: (...pairs: Pair[]): GtElement => pair(pairs),
  cancel: (...pairs: Pair[]): boolean => pairsToOne(pairs),
});
