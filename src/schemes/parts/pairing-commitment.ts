// A proof's commitment in GT is a product of powers e(P, Q)^k. It can be evaluated, with the exponents moved into G1, or
// raised from cached pairings. Both give the same value (Spreitzer and Schmidt, "Group-Signature Schemes on Constrained
// Devices: The Gap Between Theory and Practice").
import type { G1Point, G2Point, GtElement, Pair, Scalar, Term } from '../../math/groups.js';
import type { PairingKit } from '../../math/kit.js';

/** e(P, Q)^k. */
export type Power = readonly [P: G1Point, Q: G2Point, k: Scalar];

export interface Strategy {
  /** For the signer: Π e(Pᵢ, Qᵢ)^kᵢ over fixed pairs, with secret exponents. */
  commit(kit: PairingKit, ...pairs: Pair[]): (k: Scalar[]) => GtElement;
  /** For the verifier: the same with public exponents, times powers whose P comes from the signature. */
  recompute(kit: PairingKit, ...pairs: Pair[]): (k: Scalar[], ...varying: Power[]) => GtElement;
}

export const powersOf = (pairs: readonly Pair[], k: Scalar[]): Power[] => pairs.map(([P, Q], i) => [P, Q, k[i]]);

/** One sum in G1 and one Miller loop for each distinct Q. */
export function evaluate(kit: PairingKit, powers: Power[], sum: (terms: Term<G1Point>[]) => G1Point): GtElement {
  const sums = new Map<G2Point, Term<G1Point>[]>();
  for (const [P, Q, k] of powers) sums.set(Q, [...(sums.get(Q) ?? []), [P, k]]);
  return kit.pair(Array.from(sums, ([Q, terms]) => [sum(terms), Q]));
}

/** Returns what evaluates public powers with the exponents on one P moved into G2, so that each P is paired once. */
export function evaluatorInG2({ G1, G2, pair }: PairingKit): (powers: Power[]) => GtElement {
  const merged = (P: G1Point, terms: Term<G2Point>[]): Pair =>
    terms.length === 1
      ? [G1.msmVartime([[P, terms[0][1]]]), terms[0][0]]
      : [P, G2.msmVartime(terms.map(([Q, k]) => [G2.fixed(Q), k]))];
  return (powers) => {
    const byPoint = new Map<G1Point, Term<G2Point>[]>();
    for (const [P, Q, k] of powers) byPoint.set(P, [...(byPoint.get(P) ?? []), [Q, k]]);
    return pair(Array.from(byPoint, ([P, terms]) => merged(P, terms)));
  };
}

/** A signer evaluates this many commitments before it pays for cached pairings and their tables. */
const EVALUATED_FIRST = 8;

export const FASTEST: Strategy = {
  commit(kit, ...pairs) {
    const { G1, GT } = kit;
    let uses = 0;
    let cached: GtElement[] | undefined;
    return (k) => {
      if (uses++ < EVALUATED_FIRST) return evaluate(kit, powersOf(pairs, k), G1.msm);
      cached ??= pairs.map((pair) => GT.fixed(kit.pair([pair])));
      return GT.powers(cached.map((g, i) => [g, k[i]]));
    };
  },
  recompute:
    (kit, ...pairs) =>
    (k, ...varying) =>
      evaluate(kit, [...powersOf(pairs, k), ...varying], kit.G1.msmVartime),
};

/** For a verifier that has no fixed pair, and pairs one point of the signature twice. */
export const FASTEST_WITHOUT_FIXED_PAIRS: Strategy = {
  commit: (kit, ...pairs) => FASTEST.commit(kit, ...pairs),
  recompute(kit) {
    const evaluateInG2 = evaluatorInG2(kit);
    return (_k, ...varying) => evaluateInG2(varying);
  },
};
