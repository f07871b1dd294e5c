// Messages until the server has them. Each has a row of tickets, and only the last is ever sent. A message gets another
// slot only on the server's word that the last can never hold it, so it arrives once.
import { toHex, utf8 } from '../../core/bytes.js';
import { fail, VeilsigError } from '../../core/errors.js';
import { sha256 } from '../../hash/sha256.js';
import type { Post, Posted, Receipt } from '../api.js';
import { type Agreed, DAY_MS } from '../policy.js';
import type { Device, Held, Keyring } from './keyring.js';
import { randomName, sortable } from './notes.js';
import { Postponed } from './pauses.js';
import { Closed } from './remote.js';
import type { Attempt, Slots } from './slots.js';

const RECEIPT_MS = 30 * DAY_MS;
const MOST_WAITING = 1000;
/** Tickets that one call makes for a message before it leaves the rest to the next. */
const MOST_TICKETS = 8;

/** `name` is new each time that a key is filed, and `author` is the identity that filed it. */
export interface Entry {
  key: string;
  name: string;
  author: string;
  filed: number;
  post: Post;
}

type Arrival = Pick<Posted, 'id' | 'pseudonym'>;
type Sent = Arrival & { hash: string };

const hashOf = (value: object): string => toHex(sha256(utf8(JSON.stringify(value))));

/** What a later message shares with this one if it corrects or repeats it. */
const marksOf = ({ author, key, post: { message, link } }: Entry): string[] =>
  [
    { author, key },
    { author, message, link },
  ].map(hashOf);

export class Outbox {
  constructor(
    private readonly device: Device,
    private readonly policy: Agreed,
    private readonly keyring: Keyring,
    private readonly slots: Slots,
  ) {}

  #placeOf(what: 'outbox' | 'sent', key: string): string {
    return `${what}/${this.policy.topic}/${toHex(sha256(utf8(key)))}`;
  }

  async list(): Promise<Entry[]> {
    const all = await this.device.notes.list<Entry>(`outbox/${this.policy.topic}/`);
    return all.map(([, entry]) => entry).sort((a, b) => a.filed - b.filed);
  }

  /** In the order of their turns. One that has failed goes to the back, or its pauses would hold up the rest for good. */
  async queue(): Promise<Entry[]> {
    const failures = new Map(await this.device.notes.list<{ at: number }>('failed/'));
    const failedAt = ({ name }: Entry): number => failures.get(`failed/${name}`)?.at ?? 0;
    return (await this.list()).sort((a, b) => failedAt(a) - failedAt(b));
  }

  find(key: string): Promise<Entry | undefined> {
    return this.device.notes.get<Entry>(this.#placeOf('outbox', key));
  }

  async receipt(key: string, post: Post): Promise<Receipt | undefined> {
    const sent = await this.device.notes.get<Sent>(this.#placeOf('sent', key));
    if (!sent) return undefined;
    const { hash, ...arrival } = sent;
    if (hash !== hashOf(post)) fail('duplicate', 'another message was sent under this key');
    return { key, status: 'sent', ...arrival };
  }

  async file(key: string, author: string, post: Post): Promise<{ entry: Entry; isNew: boolean }> {
    if ((await this.list()).length >= MOST_WAITING)
      fail('busy', `${MOST_WAITING} messages wait already, which is the limit`);
    const fresh = { key, name: randomName(), author, filed: Date.now(), post };
    const entry = await this.device.notes.settle(this.#placeOf('outbox', key), fresh);
    if (JSON.stringify(entry.post) !== JSON.stringify(post)) fail('duplicate', 'another message waits under this key');
    return { entry, isNew: entry === fresh };
  }

  async #drop(entry: Entry): Promise<boolean> {
    const removed = await this.device.notes.remove(this.#placeOf('outbox', entry.key), entry);
    for (const [key] of await this.device.notes.list(`ticket/${entry.name}/`)) await this.device.notes.remove(key);
    await this.device.notes.remove(`failed/${entry.name}`);
    return removed;
  }

  /** Gives a message up, and says whether it still waited. */
  async abandon(entry: Entry): Promise<boolean> {
    const [, last] = (await this.device.notes.list<Attempt>(`ticket/${entry.name}/`)).at(-1) ?? [];
    const removed = await this.#drop(entry);
    if (removed && last) await this.slots.setAside(entry.name, marksOf(entry), last);
    return removed;
  }

  /** The receipt, if another tab has ended this entry. */
  async #ended(entry: Entry): Promise<Receipt | undefined> {
    const waits = (await this.find(entry.key))?.name === entry.name;
    const receipt = await this.receipt(entry.key, entry.post);
    if (waits && !receipt) return undefined;
    await this.#drop(entry);
    return receipt ?? { key: entry.key, status: 'waiting', reason: 'discarded' };
  }

  /** The key, ready to sign with. */
  async catchUp(held: Held): Promise<Held> {
    const current = await this.keyring.catchUp(held);
    await this.slots.learnOnce(current, this.keyring.signer(current));
    return current;
  }

  /** Messages that the server sees together are known as one member's, whether it takes them or not. */
  async #pauseOthers({ name }: Entry): Promise<boolean> {
    const { pauses } = this.device;
    const othersWait = pauses.meanMs > 0 && (await this.list()).some((other) => other.name !== name);
    if (othersWait) await pauses.begin();
    return othersWait;
  }

  /** One request. Its pause is stored first, so that it binds other tabs and outlasts a reload. */
  async #offer(entry: Entry, attempt: Attempt): Promise<Arrival> {
    const { notes, remote } = this.device;
    const paused = await this.#pauseOthers(entry);
    try {
      const { id, pseudonym } = await remote.json<Arrival>('messages', { ...entry.post, ...attempt }, 'id');
      return { id, ...(typeof pseudonym === 'string' && { pseudonym }) };
    } catch (error) {
      await notes.remove(`failed/${entry.name}`);
      await notes.add(`failed/${entry.name}`, { at: Date.now() }, RECEIPT_MS);
      throw error;
    } finally {
      if (!paused) await this.#pauseOthers(entry);
    }
  }

  async send(entry: Entry): Promise<Receipt> {
    const { device, policy, keyring, slots } = this;
    const { notes, pauses } = device;
    const { key, name, post } = entry;
    const ended = await this.#ended(entry);
    if (ended) return ended;

    async function expectNoPause(): Promise<void> {
      const leftMs = await pauses.leftMs();
      if (leftMs > 0) throw new Postponed(leftMs);
    }
    const currentSigner = async () => {
      const held = await keyring.expect();
      // Under other tags it could arrive twice, and an opening would name someone who did not write it.
      if (held.identity !== entry.author) fail('revoked', 'this message is from an earlier identity in this store');
      await expectNoPause();
      const current = await this.catchUp(held);
      await expectNoPause();
      return keyring.signer(current);
    };

    let signer = await currentSigner();
    const [place, last] = (await notes.list<Attempt>(`ticket/${name}/`)).at(-1) ?? [];
    let number = Number(place?.split('/').at(-1) ?? 0);
    const settle = (attempt: Attempt): Promise<Attempt> => notes.settle(`ticket/${name}/${sortable(number)}`, attempt);
    const take = (): Promise<Attempt> => slots.take(signer, post, `${name}/${number}`, marksOf(entry));
    let attempt = last ?? (await settle(await take()));

    for (let tickets = 0; tickets < MOST_TICKETS; tickets++) {
      // Looked for after the ticket is stored: a tab that ends the entry removes its tickets last.
      const meanwhile = await this.#ended(entry);
      if (meanwhile) return meanwhile;
      await expectNoPause();
      try {
        const arrival = await this.#offer(entry, attempt);
        await notes.add(this.#placeOf('sent', key), { ...arrival, hash: hashOf(post) }, RECEIPT_MS);
        await this.#drop(entry);
        return { key, status: 'sent', ...arrival };
      } catch (error) {
        const code = error instanceof VeilsigError && error.code;
        if (code === 'stale-key')
          throw new VeilsigError('unavailable', 'the server is behind this member key', { cause: error });
        if (error instanceof Closed && attempt.period === policy.periodAt(Date.now())) {
          fail('invalid-argument', `${error.message}: check the device's clock and the client's policy`);
        }
        if (code === 'slot-taken') await slots.lose(signer, attempt);
        else if (code === 'stale-signature') signer = await currentSigner();
        else if (!(error instanceof Closed)) throw error;
        number++;
        attempt = await settle(code === 'stale-signature' ? slots.signAgain(signer, post, attempt) : await take());
      }
    }
    return fail('unavailable', `the server refused ${MOST_TICKETS} tickets in a row as out of date`);
  }
}
