// The list of spent tokens. An entry stays until its challenge or its key can never be accepted again.
import { counter, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { settle } from '../../../stores/settle.js';
import { type Store, storeOf } from '../../../stores/store.js';
import { addWatched } from '../../../stores/witness.js';
import type { Term } from '../keyring.js';
import type { Token } from '../wire.js';
import type { Contexts } from './contexts.js';

const ADVICE = 'Tokens that were spent can be spent again. Bring the records back, or else stop accepting this key';
const SPENT = Uint8Array.of(1);

/** For a redemption that is slow between its check and its write. */
const SLACK_MS = 600_000;
/** For servers whose clocks differ. */
const SKEW_MS = 86_400_000;

/**
 * How long to remember a token whose challenge has no end. The first end that a key is given stays in the store, and binds
 * everyone: a key that was let live longer would take the tokens that have been forgotten.
 */
async function keptForKey(store: Store, keyName: string, key: Term): Promise<number | undefined> {
  const { notAfter } = key;
  const place = `privacy-pass/end/${keyName}`;
  const held = await (Number.isFinite(notAfter) ? settle(store, place, () => counter(notAfter)) : store.get(place));
  if (!held) return undefined;
  if (held.length !== 8) fail('unavailable', `the store's record ${place} is damaged`);
  const end = held.reduce((sum, byte) => 256 * sum + byte);
  // So that challenges stop naming the key then, and clients spend no tokens on it in vain.
  key.notAfter = Math.min(notAfter, end);
  const left = end - Date.now();
  if (left > 0) return left + SKEW_MS;
  return fail('stale-key', 'the key is past the notAfter that it first had, which cannot be put off: use a new key');
}

/** For a token that has passed every other check. */
export async function spend(store: Store, token: Token, key: Term, { lifeMs, single }: Contexts): Promise<void> {
  const keyName = toHex(token.keyId);
  const ttlMs = Number.isFinite(lifeMs) ? lifeMs + SLACK_MS : await keptForKey(storeOf(store), keyName, key);
  const topic = `privacy-pass/spent/${keyName}`;
  const name = single ? `privacy-pass/answered/${toHex(token.digest)}` : `${topic}/${toHex(token.nonce)}`;
  if (!(await addWatched(store, { topic, key: name, value: SPENT, ttlMs }, ADVICE))) {
    fail('duplicate', single ? 'this challenge is already answered' : 'this token is already spent');
  }
}
