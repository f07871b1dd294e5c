// The member's key in the store, and catching up. A key is written before the one before last is removed.
import { toHex } from '../../core/bytes.js';
import { attempt, fail, VeilsigError } from '../../core/errors.js';
import { toText } from '../../formats/text.js';
import type { Signer } from '../../protocols/group/api.js';
import { writeGroupKey } from '../../protocols/group/formats.js';
import type { AnyContext, GroupProtocol } from '../../protocols/group/protocol.js';
import { createSigner } from '../../protocols/group/roles/signer.js';
import { updateKey } from '../../protocols/group/roles/update.js';
import type { Setting } from '../../schemes/group/membership/signing.js';
import { deviceProofs, Updates } from '../exchange.js';
import { type Notes, sortable } from './notes.js';
import { type Pauses, Postponed } from './pauses.js';
import type { Remote } from './remote.js';

/** What all parts of a client share. */
export interface Device {
  readonly setting: Setting;
  readonly protocol: GroupProtocol;
  readonly notes: Notes;
  readonly remote: Remote;
  readonly pauses: Pauses;
}

export interface Held {
  /** Counts this store's joins. */
  join: number;
  /** Hashes of the invitation and the recovery key that gave the key. */
  invitation: string;
  recovery: string;
  name: string;
  identity: string;
  /** Whether the name may have had an earlier device. */
  returning: boolean;
  key: string;
}

export class Keyring {
  #signer: { key: string; signer: Signer<AnyContext> } | undefined;

  constructor(private readonly device: Device) {}

  async held(): Promise<Held | undefined> {
    return (await this.device.notes.list<Held>('key/')).at(-1)?.[1];
  }

  async expect(): Promise<Held> {
    return (await this.held()) ?? fail('unknown-member', 'this store holds no member: call join first');
  }

  signer({ key }: Held): Signer<AnyContext> {
    if (this.#signer?.key !== key) this.#signer = { key, signer: createSigner(this.device.protocol, key) };
    return this.#signer.signer;
  }

  async keep(held: Held): Promise<Held> {
    const { notes, protocol } = this.device;
    const { revision, state } = protocol.member(held.key).view;
    await notes.add(`key/${[held.join, protocol.generation(state).number, revision].map(sortable).join('/')}`, held);
    // A listing is no snapshot, so one that another tab has begun must still find a key.
    for (const [key] of (await notes.list('key/')).slice(0, -2)) await notes.remove(key);
    return held;
  }

  /** The group key from this member's revision on, if there is anything new. */
  async #fetch({ key }: Held): Promise<Uint8Array | undefined> {
    const { protocol, remote } = this.device;
    const { view } = protocol.member(key);
    const bytes = await remote.bytes(`updates?since=${view.revision}`);
    const { epoch, steps } = attempt(() => Updates.decode(bytes)) ?? fail('unavailable', 'the updates came damaged');
    const last = steps.at(-1);
    const current = last && {
      view: { ...view, revision: last.revision, epoch, state: last.state },
      tokens: new Uint8Array(),
    };
    return current && writeGroupKey(protocol.wire, current, steps);
  }

  /**
   * The key, brought up to date. A refresh names the member, so unless the member is named anyway it waits for a random
   * time, and messages wait for another after it.
   */
  async catchUp(held: Held, named = false): Promise<Held> {
    const { protocol, setting, remote, pauses } = this.device;
    const groupKey = await this.#fetch(held);
    if (!groupKey) return held;
    // The request has shown the revision that this key had, which may be that of one member's join.
    await pauses.beginSeldom();
    const update = async (...given: [unknown, unknown?]): Promise<Held> =>
      this.keep({ ...held, key: toText(await updateKey(protocol, held.key, given[0], [given[1]])) });
    try {
      return await update(groupKey);
    } catch (error) {
      if (!(error instanceof VeilsigError && error.code === 'stale-key')) throw error;
    }
    const member = protocol.member(held.key);
    const what = `refresh/${held.join}/${member.view.revision}`;
    const leftMs = named ? 0 : await pauses.untilDue(what);
    if (leftMs > 0) throw new Postponed(leftMs);
    await pauses.begin();
    const proof = toHex(deviceProofs(setting).prove(member, held.name));
    const { refresh } = await remote.json<{ refresh: string }>('refreshes', { name: held.name, proof }, 'refresh');
    // The group may have moved on between the two answers, and the next try gets a pair that fits.
    const next = await update((await this.#fetch(held)) ?? groupKey, refresh).catch((error) => {
      throw error.code === 'stale-key' ? new VeilsigError('unavailable', error.message, { cause: error }) : error;
    });
    await pauses.clear(what);
    return next;
  }
}
