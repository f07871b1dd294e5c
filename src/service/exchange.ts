// What client and handler send each other besides JSON (docs/service.md).
import { type Bytes, utf8 } from '../core/bytes.js';
import { blob, list, Reader, struct, u32 } from '../core/codec.js';
import { fail } from '../core/errors.js';
import type { Wire } from '../formats/wire.js';
import type { G1Point } from '../math/curves/groups.js';
import { prove, proves, type Relation } from '../proofs/schnorr.js';
import type { Member } from '../protocols/group/protocol.js';
import type { Group } from '../schemes/group/membership/group.js';
import type { Key } from '../schemes/group/membership/join.js';
import type { Setting } from '../schemes/group/membership/signing.js';

/** The records that a member lacks. The last leads to `epoch`, and gives the rest of the group key with the member's own. */
export const Updates = /* @__PURE__ */ struct({
  epoch: u32,
  steps: list(struct({ revision: u32, record: blob, state: blob })),
});

/** Asks for the newest group key with no records. */
export const NO_RECORDS = 2 ** 32 - 1;

/** The status of a ticket whose period has ended without it. */
export const CLOSED = 410;

/** The epoch that a signature names. */
export const epochIn = (wire: Wire, signature: unknown): number =>
  new Reader(wire.readMessage('signature', signature)).read(u32);

/** A device shows that it knows the a_0 of its join, so a refresh needs no login. */
export function deviceProofs(setting: Setting) {
  const { G1 } = setting;
  const layout = struct({ C: G1, Cu: G1, proof: blob });
  const knows = ({ gid0, first }: Group, name: string, C: G1Point, Cu: G1Point): Relation<G1Point, 'a0'> => ({
    group: G1,
    witnesses: ['a0'],
    equations: [[Cu, { a0: first.F0 }]],
    label: 'device',
    context: [gid0, utf8(name), ...G1.encodeAll([C, Cu])],
  });

  return {
    prove(member: Member, name: string): Bytes {
      const [group, { y, a0 }] = [member.group as Group, member.key as Key];
      const [C, Cu] = [G1.mul(group.first.H, y), G1.mul(group.first.F0, a0)];
      return layout.encode({ C, Cu, proof: prove(setting, knows(group, name, C, Cu), { a0 }) });
    },

    /** The public value of the device that made the proof. */
    check(group: Group, name: string, bytes: Uint8Array): Uint8Array[] {
      const { C, Cu, proof } = layout.decode(bytes);
      if (!proves(setting, knows(group, name, C, Cu), proof))
        fail('invalid-proof', "the device's proof does not verify");
      return [G1.encode(C), G1.encode(Cu)];
    },
  };
}
