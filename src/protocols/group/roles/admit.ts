// The issuer's side of a join.
import { type Bytes, EMPTY, equalBytes, toHex, utf8 } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { Pacer } from '../../../core/task.js';
import { sha256 } from '../../../hash/sha256.js';
import { type Invitee, ticketOf } from '../attributes.js';
import { type Books, type Invited, isBlank, Person, personOf, type Seat, type Standing } from '../books/books.js';
import { Invitation, JoinRequest, JoinResponse } from '../formats.js';
import type { Gpk, Ticket } from '../scheme.js';

const revokesNames = (books: Books): boolean => books.protocol.scheme.revocation.methods(books.group(0)).length > 0;

/** Whether a name's next key has other tags in any case. */
const losesTags = ({ protocol: { scheme } }: Books): boolean => scheme.tag !== undefined && !scheme.device;

/** How a name that has held a key gets another. */
function waysBack(books: Books, member: boolean): string {
  const invite = losesTags(books) ? 'invite it with { newIdentity: true }' : 'invite it again';
  return member && revokesNames(books) ? `revoke the name, then ${invite}` : invite;
}

/** The seat that an invitation is for. */
async function seatFor(books: Books, name: string, newIdentity: boolean): Promise<Standing> {
  const rows = await books.rowsOf(name, true);
  if (losesTags(books) && !newIdentity && rows.some(({ seat, former }) => seat || former)) {
    const effect = 'a new one has new tags, which gives a fresh vote or quota and lifts a ban by signature or tag';
    const advice = `To allow that, ${waysBack(books, rows[0].seat !== undefined)}`;
    fail('invalid-argument', `${JSON.stringify(name)} has held a key, and ${effect}. ${advice}`);
  }
  let [standing] = rows;
  // Where no name can be revoked, a member who has lost their key gets a second one.
  while (standing.seat && !revokesNames(books)) standing = await books.standing(standing.row, standing.number + 1);
  return standing;
}

export async function invite(books: Books, invitee: Invitee & { ttlMs: number; newIdentity: boolean }): Promise<Bytes> {
  const { name, attributes, ttlMs, newIdentity } = invitee;
  const { protocol, invitations, generation } = books;
  await books.bans.refuse(name);
  const { row, number, place, former } = await seatFor(books, name, newIdentity);
  const secret = protocol.scheme.setting.randomBytes(32);
  const expected = protocol.scheme.device && former && !newIdentity ? personOf(former) : EMPTY;
  const invited = { name, seat: number, attributes, expected, row: row === name ? EMPTY : utf8(row) };
  await books.offers.add(place, {});
  // In this order, a rotation either sees the offer or is seen here.
  await generation?.expectNoRotation();
  const voucher = generation?.voucher(secret, invited) ?? EMPTY;
  await invitations.add(invitations.hidden(secret), { ...invited, voucher }, { ttlMs });
  return protocol.wire.write('invitation', Invitation.encode({ gid0: books.group(0).gid0, secret, name, attributes }));
}

/** Runs the scheme's move until its choice is one that was never made before. */
async function choose(books: Books, epoch: number, group: Gpk, ticket: Ticket, request: Uint8Array) {
  const { protocol, choices, members } = books;
  for (;;) {
    const admission = await protocol.scheme.join.admit(books.secretOf(epoch), group, ticket, request, new Pacer());
    // A known identity keeps its old record, so its choice is not spent.
    if (!admission.unique || (await members.get(toHex(protocol.identity(group, admission.identity))))) return admission;
    if (await choices.add(choices.hidden(admission.unique), {})) return admission;
  }
}

/** Gives a member's tags to this name for good, and refuses a returning name that would get others. */
async function claimTags({ owners }: Books, { name, expected }: Invited, identity: Uint8Array, tagged: Uint8Array) {
  if (expected.length > 0 && !equalBytes(expected, identity)) {
    const advice = 'join with that one, or if it is lost, ask for an invitation with { newIdentity: true }';
    fail('invalid-proof', `${JSON.stringify(name)} has joined before with another recovery key: ${advice}`);
  }
  const owner = await owners.settle(owners.hidden(tagged), { name: name.normalize(), identity });
  if (owner.name !== name.normalize() || !equalBytes(owner.identity, identity)) {
    fail('duplicate', 'another member has joined with this recovery key: make one of your own');
  }
}

/** The credential of the seat's member, if this request is the one that filled the seat. */
async function answer(books: Books, seat: Seat, asked: Seat): Promise<Uint8Array> {
  const quoted = JSON.stringify(asked.name);
  const same = equalBytes(seat.requestHash, asked.requestHash);
  if (isBlank(seat) || books.log.history.has(seat.identity)) {
    if (same) fail('revoked', `${quoted} joined with this request and has been revoked since`);
    const cause = seat.name === '' ? 'by a rotation' : `when ${quoted} was revoked`;
    fail('invitation', `this invitation was cancelled ${cause}: ask for a new one`);
  }
  if (same)
    return (seat.person.length > 0 ? Person.decode(seat.person) : await books.admitted(seat.identity)).credential;
  const advice = `If its key or pending join is lost, ${waysBack(books, true)}`;
  if (equalBytes(seat.nonce, asked.nonce)) {
    fail('invitation', `this invitation was used by another request of ${quoted}: send that one again. ${advice}`);
  }
  return fail('duplicate', `${quoted} is a member already. ${advice}`);
}

/** The response again, if this request filled the name's seat. */
export async function answered(books: Books, name: string, fields: Uint8Array) {
  const requestHash = sha256(fields);
  const [{ seat, number } = { seat: undefined, number: 0 }] = await books.rowsOf(name);
  if (!seat || !equalBytes(seat.requestHash, requestHash)) return undefined;
  const response = JoinResponse.encode({ requestHash, credential: await answer(books, seat, seat) });
  return { returning: number > 0, response: books.protocol.wire.write('join-response', response) };
}

export async function issue(books: Books, fields: Uint8Array): Promise<Bytes> {
  const { protocol, invitations, seats, generation } = books;
  const { gid0, secret, epoch, request } = JoinRequest.decode(fields);
  if (!equalBytes(gid0, books.group(0).gid0)) fail('wrong-group', 'this join request is for another group');
  const invited = await invitations.get(invitations.hidden(secret));
  if (!invited) fail('invitation', 'this invitation has expired, was cancelled or was never made: ask for a new one');

  const { name } = invited;
  const ticket = ticketOf(protocol, secret, invited);
  const place = books.invitedPlace(invited);
  const requestHash = sha256(fields);
  const asked = { name, identity: EMPTY, nonce: ticket.nonce, requestHash, person: EMPTY };

  let seat = await seats.get(place);
  if (!seat) {
    await books.bans.refuse(name);
    if (generation && !equalBytes(generation.voucher(secret, invited), invited.voucher)) {
      fail('invitation', 'this invitation was made with an earlier issuer key: ask for a new one');
    }
    const group = books.group(epoch, 'join request');
    const { credential, record, entry, device, ...admission } = await choose(books, epoch, group, ticket, request);
    const own = protocol.identity(group, admission.identity);
    if (device) await claimTags(books, invited, own, device.tagged);
    const identity = device ? protocol.device(group, device.value) : own;
    const person = device ? Person.encode({ identity: own, credential, attributes: invited.attributes }) : EMPTY;
    const filed = {
      credential: device ? EMPTY : credential,
      index: entry?.index ?? EMPTY,
      entry: entry?.value ?? EMPTY,
    };
    // A retry or a twin of this request may have come first. Its record counts, so that all get the same answer.
    const admitted = await books.members.settle(toHex(identity), { requestHash, epoch, record, ...filed });
    if (!equalBytes(admitted.requestHash, requestHash)) {
      fail('duplicate', "this request reuses another request's secret: call requestJoin again");
    }
    if (entry) await books.register(name, own, { index: admitted.index, value: admitted.entry });
    await generation?.certify(identity, admitted.record);
    seat = await seats.settle(place, { ...asked, identity, person });
  }
  const credential = await answer(books, seat, asked);
  return protocol.wire.write('join-response', JoinResponse.encode({ requestHash, credential }));
}
