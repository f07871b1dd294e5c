// The records that tpm-daa adds to a group's books. A request does not name its invitation, so the open nonces are kept,
// encrypted, and a request belongs to the one for which its proof holds.
import { type Bytes, EMPTY, equalBytes, toHex, utf8 } from '../../../core/bytes.js';
import { blob, expectLength, fixed, type Struct, struct, text, type ValueOf } from '../../../core/codec.js';
import { fail, naming } from '../../../core/errors.js';
import { Pacer } from '../../../core/task.js';
import { HASH, Invitation, type IssuerKey, JoinRequest } from '../../../protocols/group/formats.js';
import { bookkeeping, type GroupProtocol } from '../../../protocols/group/protocol.js';
import type { Store } from '../../../stores/store.js';
import { newNonce, Sealed } from '../invitation.js';
import { commitmentFrom, isChallenge, REQUEST_SIZE, requestLayout } from '../proof.js';
import { POINT_SIZE, WORD } from '../setting.js';
import type { Tools } from '../tools.js';
import type { Attestation } from './attestation.js';

/** `secret` is that of the books' own invitation. The last two are empty without attestation. */
const Open = /* @__PURE__ */ struct({ nonce: fixed(WORD), secret: HASH, name: text, Q: blob, endorsementKey: blob });
const Holder = /* @__PURE__ */ struct({ name: text });

export async function openDesk(tools: Tools, protocol: GroupProtocol, store: Store, key: ValueOf<typeof IssuerKey>) {
  const { setting } = tools;
  const { G1, Point, wire } = setting;
  const { Books, SealedRecords } = await bookkeeping();
  const { members } = await Books.open(protocol, store, key);
  const group = protocol.origin(key.gpk);
  const records = <T>(prefix: string, layout: Struct<T>) =>
    new SealedRecords(setting, store, `${toHex(key.books)}/${prefix}/`, key.issuerSeal, layout);
  /** By endorsement key: the name that a TPM belongs to, for good. */
  const holders = records('tpm', Holder);
  /** All, or those of one name. They expire. */
  const nonces = (name?: string) => records(name ? `nonce/${holders.hidden(utf8(name.normalize()))}` : 'nonce', Open);

  function expectHolder(holder: { name: string } | undefined, name: string): void {
    if (holder && holder.name !== name.normalize())
      fail('duplicate', 'this TPM has joined the group under another name');
  }

  async function invitationFor(request: Uint8Array, name: string | undefined): Promise<ValueOf<typeof Open>> {
    expectLength(request, REQUEST_SIZE, 'a join request of tpm-daa');
    const proof = naming('join request', () => requestLayout(setting).decode(request));
    const E =
      commitmentFrom(setting, proof, G1.base, proof.Q) ?? fail('invalid-proof', 'the request commits to the identity');
    const statement = { S: Point.encode(G1.base), W: request.subarray(0, POINT_SIZE), scope: undefined };
    const [open, pacer] = [nonces(name), new Pacer()];
    for await (const [place, record] of open.list()) {
      const invited = open.open(place, record);
      if (isChallenge(setting, proof, { ...statement, message: invited.nonce }, { E })) return invited;
      await pacer.breathe();
    }
    const causes = 'the invitation has expired or was never made, or the request was altered';
    return fail(
      'invitation',
      `this request answers no invitation${name ? ` of ${JSON.stringify(name)}` : ''}: ${causes}`,
    );
  }

  return {
    /** `offer` makes the books' own invitation, and is called only when nothing else can refuse. */
    async invite(
      name: string,
      ttlMs: number,
      tpm: Attestation | undefined,
      offer: () => Promise<Bytes>,
    ): Promise<Bytes> {
      const nonce = newNonce(setting);
      const sealed = tpm && (await (await import('./seal.js')).seal(tools, tpm, nonce));
      if (tpm) expectHolder(await holders.get(holders.hidden(tpm.endorsementKey)), name);
      const { secret } = Invitation.decode(wire.readKey('invitation', await offer()));
      const { Q = EMPTY, endorsementKey = EMPTY } = tpm ?? {};
      await nonces(name).add(holders.hidden(nonce), { nonce, secret, name, Q, endorsementKey }, { ttlMs });
      return sealed ? wire.write('invitation', Sealed.encode(sealed)) : nonce;
    },

    /** Checks a request, and frames it as the books want it. A repeated one keeps its first epoch, and so its answer. */
    async framed(request: Uint8Array, name: string | undefined, current: () => Promise<number>): Promise<Bytes> {
      const invited = await invitationFor(request, name);
      const Q = request.subarray(0, POINT_SIZE);
      if (invited.Q.length > 0) {
        if (!equalBytes(invited.Q, Q)) fail('invalid-proof', 'this request is for another key than the attested one');
        // Only now is it known that the applicant has the TPM, whose endorsement key anyone may know.
        const holder = await holders.settle(holders.hidden(invited.endorsementKey), { name: invited.name.normalize() });
        expectHolder(holder, invited.name);
      }
      const epoch = (await members.get(toHex(protocol.identity(group, Q))))?.epoch ?? (await current());
      const { secret, nonce } = invited;
      return wire.write('join-request', JoinRequest.encode({ gid0: group.gid0, secret, epoch, fresh: nonce, request }));
    },
  };
}
