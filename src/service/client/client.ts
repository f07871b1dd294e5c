import { fail } from '../../core/errors.js';
import { dataCopy, describe, integerOf, LIMITS } from '../../core/input.js';
import { expectNoOptions, optionsOf } from '../../core/known.js';
import { lazily, oneAtATime } from '../../core/lazily.js';
import { steadyNow } from '../../core/task.js';
import { loadPairingSetting } from '../../proofs/load-pairing.js';
import { recordOf } from '../../protocols/group/attributes.js';
import { GroupProtocol } from '../../protocols/group/protocol.js';
import type { AnyScheme } from '../../protocols/group/scheme.js';
import { ownerOf } from '../../protocols/quota/spend.js';
import { expectedOpener, type Key } from '../../schemes/group/membership/join.js';
import { membershipScheme } from '../../schemes/group/membership/scheme.js';
import { withSigning } from '../../schemes/group/membership/signing.js';
import { storeOf } from '../../stores/store.js';
import type { Client, ClientOptions, Enrolled, Receipt } from '../api.js';
import { DAY_MS, HOUR_MS, policyOf, postOf } from '../policy.js';
import { joining } from './joining.js';
import { type Held, Keyring } from './keyring.js';
import { about, Notes, randomName } from './notes.js';
import { type Entry, Outbox } from './outbox.js';
import { Pauses, Postponed } from './pauses.js';
import { isPassing, Remote } from './remote.js';
import { Schedule } from './schedule.js';
import { Slots } from './slots.js';

function keyOf(key: unknown): string {
  if (typeof key !== 'string') fail('invalid-argument', `key must be a string, not ${describe(key)}`);
  dataCopy(key, 'key', LIMITS.nameBytes);
  return key;
}

/** Makes a member's side of the service whose handler is at `url`. Its timers keep no process alive. */
export function client(url: string | URL, given: ClientOptions): Client {
  const options = optionsOf(given, ['store', 'opener', 'policy', 'pauseMs', 'fetch', 'curve', 'backend', 'modules']);
  const { curve, backend, modules, pauseMs = 600_000 } = options;
  const [notes, opener, policy] = [
    new Notes(storeOf(options.store)),
    expectedOpener(options.opener),
    policyOf(options.policy),
  ];
  const [remote, pauses] = [
    new Remote(url, options.fetch),
    new Pauses(notes, integerOf(pauseMs, 'pauseMs', 0, 7 * DAY_MS)),
  ];
  const inTurn = oneAtATime();

  const loaded = lazily(async () => {
    const setting = withSigning(await loadPairingSetting('membership', { curve, backend, modules }));
    const protocol = new GroupProtocol(membershipScheme(setting) as unknown as AnyScheme);
    const device = { setting, protocol, notes, remote, pauses };
    const [keyring, slots] = [new Keyring(device), new Slots(device, policy)];
    return {
      ...device,
      keyring,
      outbox: new Outbox(device, policy, keyring, slots),
      ...joining(device, keyring, slots, opener),
    };
  });

  // The server may know who loaded the page. So what was left from an earlier one waits about as long as writing takes.
  const settledAt = steadyNow() + about(pauses.meanMs / 10);
  const schedule = new Schedule(() => sync(settledAt));

  async function send(entry: Entry): Promise<Receipt> {
    const { outbox } = await loaded();
    const receipt = await outbox.send(entry);
    schedule.succeeded();
    if ((await outbox.list()).length > 0) schedule.wakeIn((await pauses.leftMs()) + 1);
    return receipt;
  }

  async function round(notBefore: number): Promise<Receipt[]> {
    // With nothing to send it still catches up, so that a refresh comes before a message needs it.
    schedule.wakeIn(about(HOUR_MS));
    const { resume, keyring, outbox } = await loaded();
    await resume();
    const [held, entries, receipts] = [await keyring.held(), await outbox.queue(), [] as Receipt[]];
    if (held && entries.length === 0) await outbox.catchUp(held).then(() => schedule.succeeded());
    const earlyMs = notBefore - steadyNow();
    if (entries.length > 0 && earlyMs > 0) throw new Postponed(earlyMs);
    /** What holds up one message and so all the rest. */
    let general: string | undefined;
    for (const entry of entries) {
      const waiting = (reason: string): Receipt => ({ key: entry.key, status: 'waiting', reason });
      const failed = (error: unknown): Receipt => {
        const reason = schedule.failed(error);
        if (isPassing(error)) general = reason;
        return waiting(reason);
      };
      receipts.push(general ? waiting(general) : await send(entry).catch(failed));
    }
    return receipts;
  }

  function sync(notBefore = 0): Promise<Receipt[]> {
    return inTurn(() => round(notBefore)).catch((error) =>
      schedule.failed(error) === 'pause' ? [] : Promise.reject(error),
    );
  }

  async function enrolled({ name, identity, key }: Held): Promise<Enrolled> {
    const { protocol } = await loaded();
    return { name, identity, attributes: recordOf((protocol.member(key).key as Key).attributes.all) };
  }

  return {
    recoveryKeygen: async (extra?: unknown) => (await loaded()).drawRecoveryKey(extra),

    async join(how) {
      const { recoveryKey, invitation } = optionsOf(how, ['recoveryKey', 'invitation']);
      try {
        return await enrolled(await inTurn(async () => (await loaded()).join(recoveryKey, invitation)));
      } catch (error) {
        schedule.failed(error);
        throw error;
      }
    },

    async member(extra?: unknown) {
      expectNoOptions(extra);
      const held = await (await loaded()).keyring.held();
      return held && enrolled(held);
    },

    async post(message, how) {
      const { key: named = randomName(), link, disclose } = optionsOf(how, ['link', 'disclose', 'key']);
      const [key, post] = [keyOf(named), postOf(policy, { message, link, disclose })];
      const { keyring, outbox } = await loaded();
      const held = await keyring.expect();
      ownerOf(keyring.signer(held), 'post').expect({ link: post.link, disclose: post.disclose });
      const earlier = await outbox.receipt(key, post);
      if (earlier) return earlier;
      const { entry, isNew } = await outbox.file(key, held.identity, post);
      return inTurn(() =>
        send(entry).catch(async (error) => {
          if (isPassing(error) || !isNew) return { key, status: 'waiting', reason: schedule.failed(error) } as const;
          await outbox.abandon(entry);
          throw error;
        }),
      );
    },

    async outbox(extra?: unknown) {
      expectNoOptions(extra);
      return (await (await loaded()).outbox.list()).map(({ key, post }) => ({ key, ...post }));
    },

    async discard(key, extra?: unknown) {
      expectNoOptions(extra);
      const { outbox } = await loaded();
      const entry = await outbox.find(keyOf(key));
      return entry !== undefined && outbox.abandon(entry);
    },

    async sync(extra?: unknown) {
      expectNoOptions(extra);
      return sync();
    },

    close: () => schedule.close(),
  };
}
