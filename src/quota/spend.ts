// The member's side. A message first gets a draw, which fixes the order in which it tries the slots, and then the first
// slot in that order that is free. Both are first writes to a key, so tabs that race and calls that follow a crash agree.
import { type Bytes, counter, equalBytes, toHex, utf8 } from '../core/bytes.js';
import { fixed, struct, u32, type ValueOf } from '../core/codec.js';
import { fail } from '../core/errors.js';
import { HEADER_SIZE } from '../core/header.js';
import { describe } from '../core/input.js';
import { Digest, type Message, messageHash } from '../core/message.js';
import { systemRandom } from '../core/random.js';
import { Pacer } from '../core/task.js';
import type { Signer } from '../group/api.js';
import { OWNER, type Owned, type Owner } from '../group/owner.js';
import { storeOf } from '../stores/store.js';
import { MOST_SLOTS, type Rule, ruleOf, scopeOfSlot } from './rule.js';

const Draw = /* @__PURE__ */ struct({ limit: u32, seed: fixed(32) });

function ownerOf(signer: Signer & Owned): Owner {
  if (typeof signer?.sign !== 'function') {
    fail('invalid-argument', `spend takes the result of scheme.signer(memberKey), not ${describe(signer)}`);
  }
  return signer[OWNER] ?? fail('invalid-argument', 'a quota needs tags: pass a signer of ecdaa or cstt06');
}

/** A Fisher-Yates shuffle, one step at a time. A limit that has changed since the draw leaves its order as it was. */
function* slotsInOrder({ own }: Owner, draw: ValueOf<typeof Draw>, limit: number): Generator<number> {
  const moved = new Map<number, number>();
  for (let i = 0; i < Math.max(draw.limit, limit); i++) {
    const random = own(utf8('order'), draw.seed, counter(i)).subarray(0, 6);
    const left = (i < draw.limit ? draw.limit : limit) - i;
    const j = i + (random.reduce((sum, byte) => 256 * sum + byte, 0) % left);
    const slot = moved.get(j) ?? j;
    moved.set(j, moved.get(i) ?? i);
    if (slot < limit) yield slot;
  }
}

/**
 * Signs a message in a random slot that this member has not spent, and returns the ticket for `redeem`. A repeated
 * message reuses its slot, so a retry costs nothing. The ticket shows the slot's number.
 *
 * @throws `quota` when other messages hold all the slots.
 */
export async function spend(signer: Signer, message: Message, rule: Rule): Promise<Bytes> {
  const owner = ownerOf(signer);
  const { wire, own } = owner;
  const { scope, limit, expiry, store: given } = ruleOf(rule);
  const store = storeOf(given);
  const mh = messageHash(message);
  const mark = own(utf8('message'), scope, mh);

  /** Writes unless the key is taken, and returns what it holds then. */
  async function settle(key: string, record: Uint8Array): Promise<Uint8Array> {
    // A record can expire or be removed between the two calls.
    for (let tries = 0; tries < 3; tries++) {
      const held = (await store.add(key, record, expiry)) ? record : await store.get(key);
      if (held) return held;
    }
    return fail('unavailable', 'the store refuses a key as taken, yet holds nothing under it');
  }

  const drawKey = `quota/draw/${toHex(mark)}`;
  const fresh = wire.write('record', Draw.encode({ limit, seed: systemRandom(32) }));
  const drawn = await settle(drawKey, fresh);
  const draw = Draw.decode(wire.readMessage('record', drawn));
  if (draw.limit > MOST_SLOTS) fail('malformed', `the store's record ${drawKey} is damaged: its limit is out of range`);
  const holder = own(utf8('holder'), mark);
  const claim = wire.write('record', holder);
  const pacer = new Pacer();
  for (const slot of slotsInOrder(owner, draw, limit)) {
    const held = await settle(`quota/slot/${toHex(own(utf8('slot'), scope, counter(slot)))}`, claim);
    if (equalBytes(wire.readMessage('record', held), holder)) {
      const signature = signer.sign(new Digest(mh), { scope: scopeOfSlot(scope, slot) });
      return wire.write('ticket', u32.encode(slot), signature.subarray(HEADER_SIZE));
    }
    await pacer.breathe();
  }
  // An earlier call's draw stays: it may lead to a slot that the message holds under a higher limit.
  await store.remove(drawKey, fresh);
  return fail('quota', `this member has spent all ${limit} of its slots in this scope: wait for the next scope`);
}
