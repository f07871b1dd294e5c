// Whether a pseudonym K = f·J belongs to a listed key f.
//
// A scan of the list costs the same for each signature. Under one scope J is fixed, so each fᵢ·J can be computed once,
// at about the cost of four scans. Only a scope that keeps coming back gets that, a part of the list at each visit, and
// the rest is still scanned. So no call stalls, and a scope that stops coming wastes about half a scan at most.
import { keyOf, split } from '../../../core/bytes.js';
import { Recent } from '../../../core/recent.js';
import { briefly } from '../../../core/scratch.js';
import type { Curve, G1Point } from '../../../math/curves/groups.js';
import { scalarList } from '../scalar-list.js';

const SCANS_FIRST = 4;
const PARTS = 8;
/** Multiplications that share their inversions. */
const RUN = 16;
/** A list remembers this many scopes, or fewer so that their marks stay within 32 MiB. */
const [MOST_SCOPES, MOST_MARKS] = [1024, 2 ** 23];

/** For the first `known` keys, the last four bytes of fᵢ·J. */
type Scope = { visits: number; known: number; marks?: Int32Array };

const markOf = (point: Uint8Array): number => point.subarray(-4).reduce((mark, byte) => (mark << 8) | byte);

/** For a packed list of scalars that `scalarList` has checked. J must be `fixed`. */
export function pseudonymList(curve: Pick<Curve, 'Fr' | 'G1' | 'scoped'>, secrets: Uint8Array) {
  const { Fr, G1 } = curve;
  const count = secrets.length / Fr.size;
  const scopes = new Recent<Scope>(Math.min(MOST_SCOPES, Math.ceil(MOST_MARKS / count)));
  const pseudonyms = (J: G1Point, from: number, to: number): G1Point[] =>
    G1.mulEach(split(secrets.subarray(from * Fr.size, to * Fr.size), Fr.size).map((f) => [J, Fr.decode(f)]));

  function extend(scope: Scope, J: G1Point): Int32Array {
    scope.marks ??= new Int32Array(count);
    const end = Math.min(count, scope.known + Math.ceil(count / PARTS));
    while (scope.known < end) {
      const run = briefly(() => G1.encodeAll(pseudonyms(J, scope.known, Math.min(end, scope.known + RUN))).map(markOf));
      scope.marks.set(run, scope.known);
      scope.known += run.length;
    }
    return scope.marks.subarray(0, end);
  }

  return (J: G1Point, K: G1Point): boolean => {
    const [base, pseudonym] = G1.encodeAll([J, K]);
    const scope = scopes.obtain(keyOf(base), () => ({ visits: 0, known: 0 }));
    if (++scope.visits > SCANS_FIRST) {
      const [marks, mark] = [extend(scope, J), markOf(pseudonym)];
      for (let i = marks.indexOf(mark); i >= 0; i = marks.indexOf(mark, i + 1)) {
        if (G1.equals(pseudonyms(J, i, i + 1)[0], K)) return true;
      }
    }
    return scope.known < count && scalarList(curve, secrets.subarray(scope.known * Fr.size))(J, K);
  };
}

/** Checks a packed list of keys, and returns the test of whether one of them made a signature whose proof holds. */
export function leakedList(curve: Pick<Curve, 'Fr' | 'G1' | 'scoped'>, secrets: Uint8Array) {
  const anyFits = scalarList(curve, secrets);
  const anyHas = pseudonymList(curve, secrets);
  // The proof shows that K = f·J and W = f·S have one f, so either tells whether it is listed.
  return ({ S, W, J, K }: { S: G1Point; W: G1Point; J?: G1Point; K?: G1Point }): boolean =>
    J && K ? anyHas(J, K) : anyFits(S, W);
}
