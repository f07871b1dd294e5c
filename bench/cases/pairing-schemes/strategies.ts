// The ways to compute a commitment in GT, each in its pure form. The library ships only the mix that wins.
import type { G1Point, G2Point, GtElement, Pair, Scalar, Term } from '../../../src/math/groups.js';
import type { PairingKit } from '../../../src/math/kit.js';
import { evaluate, FASTEST, powersOf, type Strategy } from '../../../src/schemes/parts/pairing-commitment.js';

export const EVALUATED: Strategy = {
  commit:
    (kit, ...pairs) =>
    (k) =>
      evaluate(kit, powersOf(pairs, k), kit.G1.msm),
  recompute: FASTEST.recompute,
};

/** Powers of cached pairings. The exponents on one of the signature's points move into G2, so that it is paired once. */
function cached(tables: boolean): Strategy {
  function commit({ GT, pair }: PairingKit, ...pairs: Pair[]): (k: Scalar[]) => GtElement {
    const bases = pairs.map((one) => (tables ? GT.fixed : GT.keep)(pair([one])));
    return (k) => GT.powers(bases.map((g, i) => [g, k[i]]));
  }

  return {
    commit,
    recompute(kit, ...pairs) {
      const { G1, G2, GT } = kit;
      const powers = commit(kit, ...pairs);
      const tabled = new Map<G2Point, G2Point>();
      const fixed = (Q: G2Point): G2Point => tabled.get(Q) ?? (tabled.set(Q, G2.fixed(Q)).get(Q) as G2Point);
      const merged = (P: G1Point, terms: Term<G2Point>[]): Pair =>
        terms.length === 1
          ? [G1.msmVartime([[P, terms[0][1]]]), terms[0][0]]
          : [P, G2.msmVartime(terms.map(([Q, k]) => [fixed(Q), k]))];
      return (k, ...varying) => {
        const byPoint = new Map<G1Point, Term<G2Point>[]>();
        for (const [P, Q, exponent] of varying) byPoint.set(P, [...(byPoint.get(P) ?? []), [Q, exponent]]);
        const paired = kit.pair(Array.from(byPoint, ([P, terms]) => merged(P, terms)));
        return pairs.length === 0 ? paired : GT.mul(paired, powers(k));
      };
    },
  };
}

export const CACHED = cached(false);
export const TABLED = cached(true);
