// A join that can be cut off anywhere. The request is stored before it is sent, and the issuer answers it alike each time.
import { join as joinBytes, toHex, utf8 } from '../../core/bytes.js';
import { attempt, fail, VeilsigError } from '../../core/errors.js';
import { toText } from '../../formats/text.js';
import { sha256 } from '../../hash/sha256.js';
import { Invitation } from '../../protocols/group/formats.js';
import { finishJoin, requestJoin } from '../../protocols/group/roles/join.js';
import { recoveryKeygen } from '../../schemes/group/membership/scheme.js';
import { NO_RECORDS } from '../exchange.js';
import type { Device, Held, Keyring } from './keyring.js';
import { isPassing } from './remote.js';
import type { Slots } from './slots.js';

type Pending = Omit<Held, 'key' | 'identity' | 'returning'> & { request: string; pending: string };

export function joining(device: Device, keyring: Keyring, slots: Slots, opener: string) {
  const { setting, protocol, notes, remote, pauses } = device;
  const { wire } = protocol;
  const placeOf = (join: number): string => `join/${join}`;
  const recoveryOf = (recoveryKey: unknown): string =>
    toHex(sha256(joinBytes([utf8('client/recovery'), wire.readKey('recovery-key', recoveryKey)])));
  /** Hashes of the recovery keys that were drawn here, and so have had no earlier device. */
  const drawn = new Set<string>();

  function drawRecoveryKey(extra: unknown): string {
    const recoveryKey = recoveryKeygen(setting, extra);
    drawn.add(recoveryOf(recoveryKey));
    return toText(recoveryKey);
  }

  async function finish(stored: Pending): Promise<Held> {
    const { request, pending, ...who } = stored;
    try {
      await pauses.begin();
      const { response, returning } = await remote.json<{ response: string; returning: boolean }>(
        'joins',
        { request, name: who.name },
        'response',
      );
      const key = toText(attempt(() => finishJoin(protocol, pending, response)) ?? badResponse());
      const member = protocol.member(key);
      // Restored books do not know an earlier device whose join they lost. A rotation has then shut it out.
      const mayBeLost = protocol.generation(member.view.state).number > 0 && !drawn.has(who.recovery);
      const held = { ...who, key, returning: returning || mayBeLost, identity: toHex(protocol.identityOf(member)) };
      // An earlier device can spend no more. Asking now, by name, saves asking just before a message.
      await slots.learnOnce(held, keyring.signer(held));
      await keyring.keep(held);
      await notes.remove(placeOf(who.join));
      return held;
    } catch (error) {
      if (!isPassing(error)) await notes.remove(placeOf(who.join), stored);
      // Another tab may have finished first, with a request of its own.
      const held = await keyring.held();
      if (held && held.join >= who.join) return held;
      throw error;
    }
  }

  /** The request stays, since it alone can get the credential. */
  const badResponse = (): never => fail('unavailable', "the issuer's response does not verify: try again later");

  /** Finishes a join that was cut off, if there is one. */
  async function resume(): Promise<Held | undefined> {
    const held = await keyring.held();
    if (held) await notes.remove(placeOf(held.join));
    const stored = await notes.get<Pending>(placeOf((held?.join ?? 0) + 1));
    return stored && finish(stored);
  }

  const isLive = (held: Held): Promise<boolean> =>
    keyring.catchUp(held, true).then(
      () => true,
      (error) => (error instanceof VeilsigError && error.code === 'revoked' ? false : Promise.reject(error)),
    );

  async function heldOrNew(recoveryKey: unknown, recovery: string, given: unknown): Promise<Held> {
    const hashOf = (invitation: unknown): string => toHex(sha256(wire.readKey('invitation', invitation)));
    const hash = given === undefined ? undefined : hashOf(given);
    const resumed = await resume().catch((error) => (isPassing(error) ? Promise.reject(error) : undefined));
    const held = resumed ?? (await keyring.held());
    if (held && held.invitation === hash) return held;
    if (held && (await isLive(held))) {
      return hash ? fail('duplicate', `this store holds the live key of ${JSON.stringify(held.name)} already`) : held;
    }

    await pauses.begin();
    const invitation =
      given ?? (await remote.json<{ invitation: string }>('invitations', {}, 'invitation', 'include')).invitation;
    const groupKey = await remote.bytes(`group-key?since=${NO_RECORDS}`);
    const { request, pending } = requestJoin(protocol, groupKey, invitation, { recoveryKey, opener });
    const { name } = Invitation.decode(wire.readKey('invitation', invitation));
    const number = (held?.join ?? 0) + 1;
    const fresh = {
      join: number,
      invitation: hashOf(invitation),
      recovery,
      name,
      request: toText(request),
      pending: toText(pending),
    };
    return finish(await notes.settle(placeOf(number), fresh));
  }

  /** A reload or another tab may have begun with another recovery key, and the member must know which one counts. */
  async function join(recoveryKey: unknown, invitation: unknown): Promise<Held> {
    const recovery = recoveryOf(recoveryKey);
    const held = await heldOrNew(recoveryKey, recovery, invitation);
    if (held.recovery === recovery) return held;
    const advice = 'keep that one, since this one recovers nothing';
    return fail(
      'duplicate',
      `this store has joined as ${JSON.stringify(held.name)} with another recovery key: ${advice}`,
    );
  }

  return { drawRecoveryKey, join, resume };
}
