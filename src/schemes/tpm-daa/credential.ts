// The credential on Q = f·P1: B = y·A, D = f·B and C = x·(A + D). A host does not have f, so the issuer sends D, and
// proves that B and D are one multiple of P1 and Q (Camenisch, Drijvers and Lehmann, 2016).
import { type Bytes, concat } from '../../core/bytes.js';
import { expectLength, struct } from '../../core/codec.js';
import { fail, naming } from '../../core/errors.js';
import type { G1Point, Scalar } from '../../math/curves/groups.js';
import { prove, proves, type Relation } from '../../proofs/schnorr.js';
import type { Group, Secrets } from './keys.js';
import { inFormat, type Setting } from './setting.js';

/** A, B, C and D alone, and with their proof. */
export const [CREDENTIAL_SIZE, RESPONSE_SIZE] = [260, 324];

export type Credential = Record<'A' | 'B' | 'C' | 'D', G1Point>;

const layoutOf = ({ Point }: Setting) => struct({ A: Point, B: Point, C: Point, D: Point });

/** The points of a credential or a response, with no check of their equations. */
export const credentialIn = (setting: Setting, bytes: Uint8Array): Credential =>
  naming('credential', () => layoutOf(setting).decode(bytes.subarray(0, CREDENTIAL_SIZE)));

const sameMultiple = (setting: Setting, Q: G1Point, { B, D }: Credential): Relation<G1Point, 't'> => ({
  ...inFormat(setting, setting.G1, setting.Point, [setting.G1.base, B, Q, D]),
  witnesses: ['t'],
  equations: [
    [B, { t: setting.G1.base }],
    [D, { t: Q }],
  ],
});

export function certify(setting: Setting, { x, y }: Secrets, Q: G1Point): Bytes {
  const { Fr, G1 } = setting;
  const l = setting.scalar();
  const t = Fr.mul(l, y);
  const [A, B, D] = [G1.mul(G1.base, l), G1.mul(G1.base, t), G1.mul(Q, t)];
  const credential = { A, B, C: G1.mul(G1.add(A, D), x), D };
  return concat(layoutOf(setting).encode(credential), prove(setting, sameMultiple(setting, Q, credential), { t }));
}

/** The response under x′ = ratio·x. Only C changes, and the proof does not cover it. */
export function rescale(setting: Setting, response: Uint8Array, ratio: Scalar): Bytes {
  const old = credentialIn(setting, response);
  const credential = { ...old, C: setting.G1.mul(old.C, ratio) };
  return concat(layoutOf(setting).encode(credential), response.subarray(CREDENTIAL_SIZE));
}

/** The credential of a response that is proven to be for Q. */
export function provenFor(setting: Setting, Q: G1Point, response: Uint8Array): Credential {
  expectLength(response, RESPONSE_SIZE, 'a credential with its proof');
  const credential = credentialIn(setting, response);
  const proof = response.subarray(CREDENTIAL_SIZE);
  if (naming('credential', () => proves(setting, sameMultiple(setting, Q, credential), proof))) return credential;
  return fail('invalid-proof', "the credential's proof does not verify: it was altered, or is for another member");
}

/** A credential is the member's secret, so its two equations are not merged by variable-time sums. */
export function expectCertified(setting: Setting, { X, Y }: Group, { A, B, C, D }: Credential, advice: string): void {
  const { G1, G2, pairsToOne } = setting;
  const sameRatio = (P: G1Point, key: Group['X'], image: G1Point): boolean =>
    pairsToOne([
      [P, key],
      [G1.neg(image), G2.base],
    ]);
  if (sameRatio(A, Y, B) && sameRatio(G1.add(A, D), X, C)) return;
  fail('invalid-proof', `the credential does not verify under the group key: ${advice}`);
}
