// The issuer's key: X~ = x·P2 and Y~ = y·P2, with a proof of both logarithms. A revocation gives a new x and keeps y.
import { type Bytes, concat, counter, keyOf } from '../../core/bytes.js';
import { expectLength, struct } from '../../core/codec.js';
import { fail, naming } from '../../core/errors.js';
import { Recent } from '../../core/recent.js';
import { headerlessBytes } from '../../formats/headerless.js';
import type { G2Point, Scalar } from '../../math/curves/groups.js';
import { prove, proves, type Relation } from '../../proofs/schnorr.js';
import { inFormat, type Setting } from './setting.js';

/** X~ and Y~ alone, and with their proof. */
export const [BARE_SIZE, GROUP_KEY_SIZE] = [258, 354];
const REMEMBERED_GROUPS = 8;

export interface Group {
  /** The hash of Y~, which names the group in every revision. */
  readonly gid0: Uint8Array;
  readonly bare: Uint8Array;
  readonly X: G2Point;
  readonly Y: G2Point;
}

export type Secrets = { x: Scalar; y: Scalar };
export type Keys = ReturnType<typeof keysOn>;

export function keysOn(setting: Setting) {
  const { Fr, G2, Point2, Hb, Hs, prepared } = setting;
  const P2 = G2.base;
  const secrets = struct({ x: Fr, y: Fr });
  const points = struct({ X: Point2, Y: Point2 });
  const groups = new Recent<Group>(REMEMBERED_GROUPS);

  const knowsBoth = (X: G2Point, Y: G2Point): Relation<G2Point, 'x' | 'y'> => ({
    ...inFormat(setting, G2, Point2, [P2, X, Y]),
    witnesses: ['x', 'y'],
    equations: [
      [X, { x: P2 }],
      [Y, { y: P2 }],
    ],
  });

  function decode(bytes: Uint8Array): Group {
    const [bare, proof] = [bytes.slice(0, BARE_SIZE), bytes.subarray(BARE_SIZE)];
    const { X, Y } = points.decode(bare);
    if (proof.length > 0 && !proves(setting, knowsBoth(X, Y), proof))
      fail('invalid-proof', 'its proof does not verify');
    return { gid0: Hb('gpk', bare.subarray(Point2.size)), bare, X: prepared(X), Y: prepared(Y) };
  }

  /** Checks the proof, if the key has one. */
  const groupOf = (bytes: Uint8Array): Group =>
    groups.obtain(keyOf(bytes), () => naming('group key', () => decode(bytes)));

  return {
    secrets,
    groupOf,

    /** A caller's group key. Only a verifier may go without the proof, which members need for their anonymity. */
    group(value: unknown, role: 'member' | 'verifier'): Group {
      const bytes = headerlessBytes(value, 'group key');
      if (bytes.length !== BARE_SIZE) expectLength(bytes, GROUP_KEY_SIZE, 'a group key of tpm-daa');
      else if (role === 'member') {
        fail(
          'malformed',
          `a member needs the issuer's public key with its proof, ${GROUP_KEY_SIZE} bytes, not X and Y alone`,
        );
      }
      return groupOf(bytes);
    },

    /** A copy of a caller's issuer key. */
    issuerKey(value: unknown): Bytes {
      const bytes = headerlessBytes(value, 'issuer key');
      expectLength(bytes, 2 * Fr.size, 'an issuer key of tpm-daa');
      const { x, y } = naming('issuer key', () => secrets.decode(bytes));
      return Fr.isZero(Fr.mul(x, y)) ? fail('malformed', 'the issuer key is not valid: a half of it is zero') : bytes;
    },

    /** The proof's nonces come from the secret, so a secret has one group key. */
    publicKey(secret: Uint8Array): Bytes {
      const { x, y } = secrets.decode(secret);
      const [X, Y] = [G2.mul(P2, x), G2.mul(P2, y)];
      const scalars = (): Scalar[] => [0, 1].map((i) => Hs('key nonce', secret, counter(i)));
      return concat(points.encode({ X, Y }), prove({ Fr, Hs, scalars }, knowsBoth(X, Y), { x, y }));
    },
  };
}
