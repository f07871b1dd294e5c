// The join request of ps16 and ecdaa: Q = f·P1, and a proof that the applicant knows f.
import { concat } from '../../core/bytes.js';
import { rest, struct } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import type { G1Point, Scalar } from '../../math/groups.js';
import type { PairingKit } from '../../math/kit.js';
import { prove, proves, type Statement } from './schnorr.js';

const knowsSecret = ({ G1 }: PairingKit, context: Uint8Array[], Q: G1Point): Statement<G1Point> => ({
  group: G1,
  label: 'join',
  context: [...context, G1.encode(Q)],
  equations: [[Q, [G1.base]]],
});

export function showSecret(kit: PairingKit, context: Uint8Array[], f: Scalar): Uint8Array {
  const Q = kit.G1.mul(kit.G1.base, f);
  return concat(kit.G1.encode(Q), prove(kit, knowsSecret(kit, context, Q), [f]));
}

/** The Q of a request whose proof holds in this context. */
export function shownSecret(kit: PairingKit, context: Uint8Array[], request: Uint8Array): G1Point {
  const { Q, proof } = struct({ Q: kit.G1, proof: rest }).decode(request);
  if (proves(kit, knowsSecret(kit, context, Q), proof)) return Q;
  return fail('invalid-proof', "the join request does not prove the member's secret for this invitation");
}
