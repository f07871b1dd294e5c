// Chen, Page and Smart's direct anonymous attestation (2010), as in Potzmader, Winter, Hein, Hanser, Teufl and Chen, "Group
// Signatures on Mobile Devices: Practical Experiences".
//
// A key is a secret f with a Camenisch-Lysyanskaya credential: B = y·A and C = x·(A + f·B). A signature shows the credential
// randomised, as (R, S, T) with W = f·S, and under a scope the pseudonym K. No point may be the identity:
// R = S = T = W = O satisfies every equation without a key.

import { concat, EMPTY } from '../../../core/bytes.js';
import { struct } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import { recent } from '../../../core/recent.js';
import type { G1Point, Scalar } from '../../../math/curves/groups.js';
import type { PairingSetting } from '../../../proofs/curve-setting.js';
import { loadPairingSetting, type PairingOptions } from '../../../proofs/load-pairing.js';
import { byName, notation } from '../../../proofs/notation.js';
import type * as api from '../../../protocols/group/api.js';
import { assemble } from '../../../protocols/group/assemble.js';
import type { Has, Scheme } from '../../../protocols/group/scheme.js';
import { areCredentials, type Shown } from './credential.js';
import { type LrswGroup, lrswKeys } from './keys.js';
import { leakedList } from './leaked.js';
import { shownSecret, showSecret } from './member-secret.js';
import { nonRevocation } from './non-revocation.js';

type Key = { f: Scalar; A: G1Point; B: G1Point; C: G1Point };
type Pseudonym = { J: G1Point; K: G1Point };
type Signature = Shown & Partial<Pseudonym>;

export function ecdaaScheme(setting: PairingSetting): Scheme<LrswGroup, Key, Signature> & Has<'refresh'> {
  const { Fr, G1, G2, H1, Hs } = setting;
  const { multiples, productIsOne, sumVartime } = notation(setting);
  const [P1, P2] = [G1.base, G2.base];
  const { groupKeys, secretsOf, epochs } = lrswKeys(setting);
  const { list, prover, checker, proofSize } = nonRevocation(setting);
  const credentialLayout = struct({ A: G1, B: G1, C: G1 });
  const keyLayout = struct({ f: Fr, A: G1, B: G1, C: G1 });
  const plainLayout = struct({ R: G1, S: G1, T: G1, W: G1, c: Fr, s: Fr });
  const scopedLayout = struct({ R: G1, S: G1, T: G1, W: G1, K: G1, c: Fr, s: Fr });
  const sizeOf = (scoped: boolean): number => (scoped ? 5 : 4) * G1.size + 2 * Fr.size;

  /** Returns what gives a scope's base J. It depends on Y~, so tags differ between groups and outlast epochs. */
  function basesOf({ Y }: LrswGroup): (scope: Uint8Array) => G1Point {
    const encoded = G2.encode(Y);
    return (scope) => G1.fixed(H1('scope', encoded, scope));
  }

  const fits = ({ length }: Uint8Array, size: number): boolean => length >= size && (length - size) % proofSize === 0;

  /** A signature's own fields, and its proofs against the signature list. */
  function cut(fields: Uint8Array, scoped: boolean): [own: Uint8Array, proofs: Uint8Array] {
    const size = sizeOf(scoped);
    if (fits(fields, size))
      return size === fields.length ? [fields, EMPTY] : [fields.subarray(0, size), fields.subarray(size)];
    if (!fits(fields, sizeOf(!scoped)))
      fail('malformed', 'the signature has a length that none has: it was cut short or damaged');
    return fail('invalid-signature', `the signature was made ${scoped ? 'without a scope' : 'with a scope: pass it'}`);
  }

  return {
    setting,
    ...groupKeys,

    join: {
      request({ gid }, { nonce }) {
        const f = setting.scalar();
        return { request: showSecret(setting, [gid, nonce], f), secret: Fr.encode(f) };
      },

      admit(issuerSecret, { gid }, { nonce }, request) {
        const Q = shownSecret(setting, [gid, nonce], request);
        const { x, y } = secretsOf(issuerSecret);
        const r = setting.scalar();
        const rx = Fr.mul(r, x);
        const C = G1.add(G1.mul(P1, rx), G1.mul(Q, Fr.mul(rx, y)));
        const credential = credentialLayout.encode({ A: G1.mul(P1, r), B: G1.mul(P1, Fr.mul(r, y)), C });
        return { identity: G1.encode(Q), credential, record: G1.encode(C) };
      },

      finish: (_group, secret, credential) => keyLayout.decode(concat(secret, credential)),
    },

    keyLayout: () => keyLayout,
    identity: (_group, { f }) => G1.encode(G1.mul(P1, f)),

    // The key is secret, so its two equations are not merged by variable-time sums.
    certified: ({ X, Y }, { f, A, B, C }) =>
      productIsOne([A, Y], [G1.neg(B), P2]) && productIsOne([G1.add(A, G1.mul(B, f)), X], [G1.neg(C), P2]),

    // Proves f, with the commitments R1 and R2:
    //   1. K = f·J, under a scope      2. W = f·S
    // That (R, S, T, W) is a credential needs no proof: `batch` pairs it. W and R2 are computed on the fixed B.
    signer(group, key, listed) {
      const [{ gid }, { f }] = [group, key];
      const [A, B, C] = [G1.fixed(key.A), G1.fixed(key.B), G1.fixed(key.C)];
      const startProofs = prover(gid, listed, f, B);
      const baseOf = basesOf(group);
      const pseudonymIn = recent((scope) => {
        const J = baseOf(scope);
        return { J, K: G1.keep(G1.mul(J, f)) };
      });
      const linkOf = ({ J, K }: Pseudonym, k: Scalar) => byName(G1.encodeAll, { J, K, R1: G1.mul(J, k) });
      return () => {
        const [l, k] = setting.scalars(2);
        const { R, S, T, W, R2 } = byName(multiples, {
          R: [A, l],
          T: [C, l],
          S: [B, l],
          W: [B, Fr.mul(f, l)],
          R2: [B, Fr.mul(k, l)],
        });
        const finishProofs = startProofs(l);
        return {
          forScope(scope) {
            const link = scope && linkOf(pseudonymIn(scope), k);
            return ({ sc, mh }) => {
              const c = Hs('sign', gid, R, S, T, W, R2, ...(link ? [link.J, link.K, link.R1] : []), sc, mh);
              const s = Fr.respond(k, c, f);
              const own = [R, S, T, W, link?.K ?? EMPTY, Fr.encodeAll([c, s])];
              return [...own, ...finishProofs(own)];
            };
          },
        };
      };
    },

    verifier(group, listed) {
      const unlisted = listed && checker(group.gid, listed);
      const baseIn = recent(basesOf(group));
      return (fields, { scope, sc, mh }) => {
        const [own, proofs] = cut(fields, scope !== undefined);
        const signature: Signature & { c: Scalar; s: Scalar } = (scope ? scopedLayout : plainLayout).decode(own);
        const { R, S, T, W, K, c, s } = signature;
        const J = scope && baseIn(scope);
        const R1 = J && K && sumVartime([J, s], [K, Fr.neg(c)]);
        const R2 = sumVartime([S, s], [W, Fr.neg(c)]);
        const points = G1.encodeAll(R1 ? [R, S, T, W, R2, J, K, R1] : [R, S, T, W, R2]);
        if (!Fr.equals(c, Hs('sign', group.gid, ...points, sc, mh))) return undefined;
        signature.J = J;
        return !unlisted || unlisted(own, signature, proofs) ? signature : undefined;
      };
    },

    batch: (group, signatures) => areCredentials(setting, group, signatures),
    tag: (_group, { K }) => G1.encodeAll([K as G1Point])[0],

    revocation: {
      methods: () => ['refresh'],
      leaked: 'list',
      signatures: list,

      list: {
        tokenSize: Fr.size,
        ofKey: (_group, { f }) => Fr.encode(f),
        identity: (_group, f) => G1.encode(G1.mul(P1, Fr.decode(f))),
        matcher: (_group, secrets) => leakedList(setting, secrets),
      },

      // C′ = (x′/x)·C, and only ever for the stored C.
      refresh: {
        ...epochs,
        reissue(joined, record, secret) {
          const ratio = Fr.mul(secretsOf(secret).x, Fr.inv(secretsOf(joined).x));
          return { credential: G1.encode(G1.mul(G1.decode(record), ratio)) };
        },
        apply: (key, _group, credential) => ({ ...key, C: G1.decode(credential) }),
      },
    },
  };
}

/** The `ecdaa` scheme on one curve and backend. */
export interface Ecdaa
  extends api.GroupScheme<api.GroupKeys, api.RefreshingIssuer<api.ByName<'refresh'> | api.ByLeakedKey | api.Signed>> {}

/**
 * Direct anonymous attestation: signatures that nobody can open. Under a scope each member has one tag, and without one
 * signatures are unlinkable. It is not wire-compatible with ISO/IEC 20008-2. For TPMs, take `veilsig/tpm-daa`.
 *
 * Revoking a leaked key exposes that member's past signatures. Revoking a name or a signature does not.
 */
export async function ecdaa(options?: PairingOptions): Promise<Ecdaa> {
  return assemble(ecdaaScheme(await loadPairingSetting('ecdaa', options)));
}
