// A Camenisch-Lysyanskaya credential as a signature of ecdaa or tpm-daa shows it.
import type { G1Point, G2Point, Term } from '../../../math/curves/groups.js';
import type { PairingSetting } from '../../../proofs/curve-setting.js';

export type Shown = { R: G1Point; S: G1Point; T: G1Point; W: G1Point };

/** e(R, Y~) = e(S, P2) with weights w, and e(R + W, X~) = e(T, P2) with weights v. One weight may be 1. */
export function areCredentials(
  { Fr, G1, G2, weights, pairsToOne }: Pick<PairingSetting, 'Fr' | 'G1' | 'G2' | 'weights' | 'pairsToOne'>,
  { X, Y }: { X: G2Point; Y: G2Point },
  shown: readonly Shown[],
): boolean {
  const w = weights(2 * shown.length - 1);
  const v = [Fr.one].concat(w.slice(shown.length));
  const onP2 = shown.flatMap(({ S, T }, i): Term<G1Point>[] => [
    [S, w[i]],
    [T, v[i]],
  ]);
  return pairsToOne([
    [G1.msmVartime(shown.map(({ R }, i) => [R, w[i]])), Y],
    [G1.msmVartime(shown.map(({ R, W }, i) => [G1.add(R, W), v[i]])), X],
    [G1.neg(G1.msmVartime(onP2)), G2.base],
  ]);
}
