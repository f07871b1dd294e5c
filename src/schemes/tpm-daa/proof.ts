// The one proof of joins and signatures: W = f·S, and under a scope K = f·J. It is the part that a TPM computes.
//
//   E = r·S    [L = r·J]    d = Hq(E, S, W, [L, J, K, scope], message)    c = Hq(n, d)    s = r + c·f
import type { Bytes } from '../../core/bytes.js';
import { fixed, struct } from '../../core/codec.js';
import { allZero } from '../../math/curves/encoding.js';
import type { G1Point, Scalar } from '../../math/curves/groups.js';
import type { Binding } from './binding.js';
import { type Setting, WORD } from './setting.js';

/** S and W are encoded. */
export interface Statement extends Binding {
  readonly S: Uint8Array;
  readonly W: Uint8Array;
}

/** Encoded points. The last two come with a scope. */
export interface Commitment {
  readonly E: Uint8Array;
  readonly L?: Uint8Array;
  readonly K?: Uint8Array;
}

export type Proof = { c: Scalar; s: Scalar; n: Uint8Array };

export const transcriptOf = ({ S, W, scope, message }: Statement, { E, L, K }: Commitment): Uint8Array[] =>
  scope && L && K ? [E, S, W, L, scope.encoded, K, scope.name, message] : [E, S, W, message];

export const digestOf = ({ Fr, Hq }: Setting, statement: Statement, commitment: Commitment): Bytes =>
  Fr.encode(Hq(transcriptOf(statement, commitment)));

/** The response of a member with f in software. No TPM sends a nonce that starts with a zero, so neither does this. */
export function respond(setting: Setting, statement: Statement, commitment: Commitment, r: Scalar, f: Scalar): Proof {
  let n = setting.randomBytes(WORD);
  while (n[0] === 0) n = setting.randomBytes(WORD);
  const c = setting.Hq([n, digestOf(setting, statement, commitment)]);
  return { c, s: setting.Fr.respond(r, c, f), n };
}

/** s·base − c·image, encoded, or nothing for the identity. */
export function commitmentFrom({ Fr, G1, Point }: Setting, { c, s }: Proof, base: G1Point, image: G1Point) {
  const encoded = Point.encode(
    G1.msmVartime([
      [base, s],
      [image, Fr.neg(c)],
    ]),
  );
  return allZero(encoded.subarray(1)) ? undefined : encoded;
}

export const isChallenge = (setting: Setting, { c, n }: Proof, statement: Statement, commitment: Commitment): boolean =>
  setting.Fr.equals(c, setting.Hq([n, digestOf(setting, statement, commitment)]));

/** Checks a proof, given the points of its statement, and under a scope K with its encoding. */
export function proofHolds(
  setting: Setting,
  statement: Statement,
  shown: Proof & { S: G1Point; W: G1Point; K?: G1Point },
  K: Uint8Array | undefined,
): boolean {
  const { scope } = statement;
  const E = commitmentFrom(setting, shown, shown.S, shown.W);
  const L = scope && shown.K && K && commitmentFrom(setting, shown, scope.J, shown.K);
  return E !== undefined && !scope === !L && isChallenge(setting, shown, statement, { E, L, K });
}

export const REQUEST_SIZE = 161;

/** A join request proves Q = f·P1, with the issuer's nonce as its message. */
export const requestLayout = ({ Fr, Point }: Setting) => struct({ Q: Point, c: Fr, s: Fr, n: fixed(WORD) });
