// The records that tpm-daa adds to a group's books. A request does not name its invitation, so the open nonces are kept,
// encrypted, and a request belongs to the one for which its proof holds. A nonce whose Q is known, because it is attested
// or used, is filed under that Q and costs other requests nothing.
import { type Bytes, EMPTY, equalBytes, toHex, utf8 } from '../../../core/bytes.js';
import { blob, expectLength, fixed, type Struct, struct, text, type ValueOf } from '../../../core/codec.js';
import { fail, naming } from '../../../core/errors.js';
import { Recent } from '../../../core/recent.js';
import { Pacer } from '../../../core/task.js';
import { HASH, Invitation, type IssuerKey, JoinRequest } from '../../../protocols/group/formats.js';
import { bookkeeping, type GroupProtocol } from '../../../protocols/group/protocol.js';
import type { Store } from '../../../stores/store.js';
import { newNonce, Sealed } from '../invitation.js';
import { commitmentFrom, isChallenge, REQUEST_SIZE, requestLayout } from '../proof.js';
import { POINT_SIZE, WORD } from '../setting.js';
import type { Tools } from '../tools.js';
import type { Attestation } from './attestation.js';

/** Anyone can send a request, so this bounds the work for one. */
const MOST_TRIES = 10_000;

/** `secret` is that of the books' own invitation. The last two are empty without attestation. */
const Open = /* @__PURE__ */ struct({ nonce: fixed(WORD), secret: HASH, name: text, Q: blob, endorsementKey: blob });
type Open = ValueOf<typeof Open>;
const Holder = /* @__PURE__ */ struct({ name: text });

export async function openDesk(tools: Tools, protocol: GroupProtocol, store: Store, key: ValueOf<typeof IssuerKey>) {
  const { setting } = tools;
  const { G1, Point, wire } = setting;
  const { Books, SealedRecords } = await bookkeeping();
  const books = await Books.open(protocol, store, key);
  const group = protocol.origin(key.gpk);
  const records = <T>(prefix: string, layout: Struct<T>) =>
    new SealedRecords(setting, store, `${toHex(key.books)}/${prefix}/`, key.issuerSeal, layout);
  /** By endorsement key: the name that a TPM belongs to, for good. */
  const holders = records('tpm', Holder);
  /** All, or those of one name. They expire. */
  const nonces = (name?: string) => records(name ? `nonce/${holders.hidden(utf8(name.normalize()))}` : 'nonce', Open);
  /** By Q, which has one place. A second invitation for an attested key goes among `nonces`. */
  const byKey = records('key', Open);
  /** By store key. A record never changes, so it is decrypted once. */
  const opened = new Recent<Open>(MOST_TRIES);

  function expectHolder(holder: { name: string } | undefined, name: string): void {
    if (holder && holder.name !== name.normalize())
      fail('duplicate', 'this TPM has joined the group under another name');
  }

  /** The invitation for which the request's proof holds. `listed` says that it is among `nonces`. */
  async function invitationFor(request: Uint8Array, name: string | undefined): Promise<Open & { listed: boolean }> {
    expectLength(request, REQUEST_SIZE, 'a join request of tpm-daa');
    const proof = naming('join request', () => requestLayout(setting).decode(request));
    const E =
      commitmentFrom(setting, proof, G1.base, proof.Q) ?? fail('invalid-proof', 'the request commits to the identity');
    const [S, W] = [Point.encode(G1.base), request.subarray(0, POINT_SIZE)];
    const answers = ({ nonce }: Open): boolean =>
      setting.scoped(() => isChallenge(setting, proof, { S, W, scope: undefined, message: nonce }, { E }));

    async function ofKey(): Promise<Open | undefined> {
      const invited = await byKey.get(byKey.hidden(W));
      return invited && (!name || name.normalize() === invited.name.normalize()) && answers(invited)
        ? invited
        : undefined;
    }

    let known = await ofKey();
    if (known) return { ...known, listed: false };
    const [open, pacer] = [nonces(name), new Pacer()];
    let tries = 0;
    for await (const [place, record] of open.list()) {
      if (++tries > MOST_TRIES) break;
      const invited = opened.obtain(place, () => open.open(place, record));
      if (answers(invited)) return { ...invited, listed: true };
      await pacer.breathe();
    }
    // A twin of this request may have used the invitation meanwhile.
    known = await ofKey();
    if (known) return { ...known, listed: false };
    const whose = name ? ` of ${JSON.stringify(name)}` : '';
    if (tries > MOST_TRIES) {
      const advice = name ? 'let some expire' : 'pass the invited { name }';
      fail(
        'too-large',
        `over ${MOST_TRIES} invitations${whose} are open, and a request is tried against no more: ${advice}`,
      );
    }
    const causes = 'it was used by another request, has expired or was never made, or the request was altered';
    return fail('invitation', `this request answers no open invitation${whose}: ${causes}`);
  }

  /** Gives the TPM to the name, unless the books are going to refuse the request or repeat their answer. */
  async function claim({ secret, name, endorsementKey }: Open): Promise<void> {
    const offer = await books.invitations.get(books.invitations.hidden(secret));
    if (!offer || (await books.seats.get(books.invitedPlace(offer)))) return;
    await books.bans.refuse(name);
    expectHolder(await holders.settle(holders.hidden(endorsementKey), { name: name.normalize() }), name);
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
      const invited = { nonce, secret, name, Q, endorsementKey };
      const filed = tpm && (await byKey.add(byKey.hidden(Q), invited, { ttlMs }));
      if (!filed) await nonces(name).add(holders.hidden(nonce), invited, { ttlMs });
      return sealed ? wire.write('invitation', Sealed.encode(sealed)) : nonce;
    },

    /** Checks a request, and has `issue` answer it in the books' framing. A repeated one keeps its first epoch and answer. */
    async admit(
      request: Uint8Array,
      name: string | undefined,
      current: () => Promise<number>,
      issue: (framed: Bytes) => Promise<Bytes>,
    ): Promise<Bytes> {
      const { listed, ...invited } = await invitationFor(request, name);
      const Q = request.subarray(0, POINT_SIZE);
      if (invited.Q.length > 0) {
        if (!equalBytes(invited.Q, Q)) fail('invalid-proof', 'this request is for another key than the attested one');
        // Only now is it known that the applicant has the TPM, whose endorsement key anyone may know.
        await claim(invited);
      }
      const epoch = (await books.members.get(toHex(protocol.identity(group, Q))))?.epoch ?? (await current());
      const { secret, nonce } = invited;
      const fields = JoinRequest.encode({ gid0: group.gid0, secret, epoch, fresh: nonce, request });
      const response = await issue(wire.write('join-request', fields));
      if (listed && (await byKey.add(byKey.hidden(Q), invited)))
        await nonces(invited.name).remove(holders.hidden(nonce));
      return response;
    },
  };
}
