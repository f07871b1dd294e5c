// Several pairing equations as one: Bellare, Garay and Rabin, "Fast Batch Verification for Modular Exponentiation and
// Digital Signatures" (1998).
import type { G1Point, G2Point, Pair, Pairing, Scalar, Term } from './groups.js';
import { batchWeights } from './kit.js';

/** Π e(Pᵢ, Qᵢ) = 1, on public points. */
export type Equation = readonly Pair[];

/**
 * Π (equation)^w for fresh weights w, in few pairs. Pairs that hold the very same value in G2, or else in G1, merge into
 * one, so callers decode a repeated point once.
 */
function combine({ Fr, G1, G2 }: Pairing, equations: readonly Equation[]): Pair[] {
  const weights = batchWeights(Fr, equations.length);
  const byQ = new Map<G2Point, Map<G1Point, Scalar>>();
  for (const [i, equation] of equations.entries()) {
    for (const [P, Q] of equation) {
      const terms = byQ.get(Q) ?? new Map<G1Point, Scalar>();
      const earlier = terms.get(P);
      byQ.set(Q, terms.set(P, earlier === undefined ? weights[i] : Fr.add(earlier, weights[i])));
    }
  }

  const pairs: Pair[] = [];
  const byP = new Map<G1Point, Term<G2Point>[]>();
  for (const [Q, terms] of byQ) {
    const [[P, w]] = terms;
    if (terms.size > 1) pairs.push([G1.msmVartime([...terms]), Q]);
    else if (!byP.get(P)?.push([Q, w])) byP.set(P, [[Q, w]]);
  }
  for (const [P, terms] of byP) {
    // A lone pair takes its weight in G1, where that is cheaper.
    const [[Q, w]] = terms;
    pairs.push(terms.length > 1 ? [P, G2.msmVartime(terms)] : [G1.msmVartime([[P, w]]), Q]);
  }
  return pairs;
}

/** Whether every equation holds. A false one slips through with probability 2⁻¹²⁸. */
export const allHold = (pairing: Pairing, equations: readonly Equation[]): boolean =>
  pairing.GT.isOne(pairing.pair(equations.length === 1 ? equations[0] : combine(pairing, equations)));
