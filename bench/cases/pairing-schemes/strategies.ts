// The ways to compute a commitment in GT, each in its pure form. The library ships only the mix that wins.
import type { GtElement, Pair, Scalar } from '../../../src/math/groups.js';
import type { PairingKit } from '../../../src/math/kit.js';
import { evaluate, evaluatorInG2, FASTEST, type Strategy } from '../../../src/schemes/parts/pairing-commitment.js';

export const EVALUATED: Strategy = {
  commit:
    (kit, ...pairs) =>
    (k) =>
      evaluate(kit, kit.G1.msm, pairs, k),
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
      const [powers, evaluateInG2] = [commit(kit, ...pairs), evaluatorInG2(kit)];
      return (k, ...varying) =>
        pairs.length === 0 ? evaluateInG2(varying) : kit.GT.mul(evaluateInG2(varying), powers(k));
    },
  };
}

export const CACHED = cached(false);
export const TABLED = cached(true);
