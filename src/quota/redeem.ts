import type { Bytes } from '../core/bytes.js';
import { rest, struct, u32 } from '../core/codec.js';
import { fail } from '../core/errors.js';
import { decodeHeader } from '../core/header.js';
import { dataCopy, describe, type Encoded } from '../core/input.js';
import { Digest, type Message } from '../core/message.js';
import { exactBytes } from '../core/text.js';
import { Wire } from '../core/wire.js';
import type { Verifier } from '../group/api.js';
import { addingStoreOf, type Store } from '../stores/store.js';
import { type Rule, ruleOf, scopeOfSlot } from './rule.js';

const Ticket = /* @__PURE__ */ struct({ slot: u32, signature: rest });

/** A verifier, or anything else with its `check`. That may be asynchronous, such as one that batches in a pool. */
export interface Checker {
  /** Gives the signer's tag in this scope, or throws the reason for refusing the signature. */
  check(
    signature: Bytes,
    message: Message,
    context: { scope: string },
  ): ReturnType<Verifier['check']> | Promise<ReturnType<Verifier['check']>>;
}

/**
 * Accepts a ticket from `spend` once, and returns what was signed: in `ecdaa`, `issuer.revoke` of that bans the author.
 * Its one call on the store is an `add` after the signature has verified, under a key unique to member, scope and slot.
 *
 * @throws `duplicate` if the slot has been redeemed, `quota` if it is beyond the limit, or what `check` throws.
 */
export async function redeem(
  verifier: Checker,
  ticket: Encoded,
  message: Message,
  rule: Rule<Pick<Store, 'add'>>,
): Promise<{
  /** The group signature in the ticket. */
  signature: Bytes;
  /** The message, copied. */
  message: Message;
  /** The slot's own scope, which is not the rule's. */
  scope: string;
}> {
  if (typeof verifier?.check !== 'function') {
    fail('invalid-argument', `redeem takes the result of scheme.verifier(groupKey), not ${describe(verifier)}`);
  }
  const { scope, limit, expiry, store: given } = ruleOf(rule);
  const store = addingStoreOf(given);
  const copy = typeof message === 'string' || message instanceof Digest ? message : dataCopy(message, 'the message');
  const bytes = exactBytes(ticket, 'ticket');
  const { scheme, suite } = decodeHeader(bytes);
  const wire = new Wire(scheme, suite);
  const { slot, signature } = Ticket.decode(wire.readMessage('ticket', bytes));
  if (slot >= limit) fail('quota', `the ticket is for slot ${slot}, and a limit of ${limit} ends at slot ${limit - 1}`);

  const signed = { signature: wire.write('signature', signature), message: copy, scope: scopeOfSlot(scope, slot) };
  const tag = (await verifier.check(signed.signature, copy, { scope: signed.scope }))?.tag;
  if (typeof tag !== 'string') fail('invalid-argument', 'a quota needs tags: pass a verifier of ecdaa or cstt06');
  if (!(await store.add(`quota/spent/${tag}`, wire.write('record'), expiry))) {
    fail('duplicate', "this member's slot has been redeemed already, for this message or another");
  }
  return signed;
}
