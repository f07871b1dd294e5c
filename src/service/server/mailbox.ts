// Accepted messages. One write both keeps a message and spends its slot, under `service/<group>/<topic>/<period>/<tag>`,
// so no crash can come between the two.
import { toHex, utf8 } from '../../core/bytes.js';
import { fail, outcomeOf } from '../../core/errors.js';
import { Pacer } from '../../core/task.js';
import { HEADER_SIZE } from '../../formats/header.js';
import type { Wire } from '../../formats/wire.js';
import { sha256 } from '../../hash/sha256.js';
import { type Store, storeOf } from '../../stores/store.js';
import { addWatched, takenYetEmpty } from '../../stores/witness.js';
import type { Posted } from '../api.js';
import { epochIn } from '../exchange.js';
import type { Agreed } from '../policy.js';
import { STAMP_SIZE, Stamps } from './stamps.js';

const IF_LOST = 'Members could post beyond their limit: put its newest data back, or restart the service';

type Kept = Omit<Posted, 'id' | 'period'>;

export const prefixOf = (gpk: Uint8Array): string => `service/${toHex(sha256(gpk).subarray(0, 16))}/`;

function postedIn(wire: Wire, key: string, value: Uint8Array): Posted | undefined {
  const outcome = outcomeOf(() => ({ fields: wire.readMessage('record', value) }));
  if (!outcome.ok) fail('unavailable', `the store's record ${key} is damaged: ${outcome.error.message}`);
  if (outcome.fields.length === 0) return undefined;
  const [period, tag] = key.split('/').slice(-2);
  return {
    id: `${period}.${tag}`,
    period,
    ...JSON.parse(new TextDecoder().decode(outcome.fields.subarray(STAMP_SIZE))),
  };
}

/** A group's messages in all topics, as a checkpoint must have them, or `only` some. */
export async function* allMessages(
  wire: Wire,
  store: Store,
  gpk: Uint8Array,
  only: { topic?: string; period?: string },
): AsyncGenerator<Posted & { topic: string }> {
  for await (const [key, value] of store.list(prefixOf(gpk) + (only.topic ? `${only.topic}/` : ''))) {
    const [topic, period] = key.split('/').slice(-3);
    const posted = period === (only.period ?? period) && postedIn(wire, key, value);
    if (posted) yield { topic, ...posted };
  }
}

export class Mailbox {
  readonly #store: Store;
  readonly #prefix: string;
  readonly #stamps: Stamps;
  readonly #delivering = new Map<string, Promise<void>>();

  constructor(
    private readonly wire: Wire,
    private readonly given: Store,
    gpk: Uint8Array,
    private readonly policy: Agreed,
    private readonly keptMs?: number,
  ) {
    this.#store = storeOf(given);
    this.#prefix = `${prefixOf(gpk)}${policy.topic}/`;
    this.#stamps = new Stamps(this.#store, this.#prefix);
  }

  /** A period's records all end together. A store keeps the time of each one's end, which would otherwise date it. */
  #ttlOf(period: string): number | undefined {
    const { policy, keptMs } = this;
    return keptMs && Math.max(1, policy.startOf(period) + policy.lengthMs + keptMs - Date.now());
  }

  /** Fills a slot unless it is taken, and says what it holds then. A slot that is filled with nothing stays empty for good. */
  async settle(
    period: string,
    tag: string,
    kept: Kept | undefined,
  ): Promise<{ isNew: boolean; held: Posted | undefined }> {
    const key = `${this.#prefix}${period}/${tag}`;
    const stamp = kept && (await this.#stamps.stamp(epochIn(this.wire, kept.signature), tag));
    const value = this.wire.write('record', ...(stamp ? [stamp, utf8(JSON.stringify(kept))] : []));
    const record = { topic: this.#prefix + period, key, value, ttlMs: this.#ttlOf(period), hasContent: true };
    if (await addWatched(this.given, record, IF_LOST))
      return { isNew: true, held: kept && { id: `${period}.${tag}`, period, ...kept } };
    return { isNew: false, held: postedIn(this.wire, key, (await this.#store.get(key)) ?? takenYetEmpty()) };
  }

  async get(id: string): Promise<Posted | undefined> {
    if (!/^[\w-]{1,13}\.[0-9a-f]{64}$/.test(id)) return undefined;
    const key = this.#prefix + id.replace('.', '/');
    const value = await this.#store.get(key);
    return value && postedIn(this.wire, key, value);
  }

  async *list(period?: string): AsyncIterable<Posted> {
    const pacer = new Pacer();
    for await (const [key, value] of this.#store.list(
      period === undefined ? this.#prefix : `${this.#prefix}${period}/`,
    )) {
      const posted = postedIn(this.wire, key, value);
      if (posted) yield posted;
      await pacer.breathe();
    }
  }

  /** All but those of the current hour in this epoch. Sorted, so that they do not show the order of arrival. */
  async tags(period: string, epoch: number): Promise<string[]> {
    const [tags, isNew, end] = [[] as string[], await this.#stamps.areNew(epoch), HEADER_SIZE + STAMP_SIZE];
    for await (const [key, head] of this.#store.list(`${this.#prefix}${period}/`, end)) {
      const tag = key.slice(-64);
      if (!isNew(tag, head.subarray(HEADER_SIZE, end))) tags.push(tag);
    }
    return tags.sort();
  }

  /** Runs `deliver` for a message until it has returned once. A retry that comes meanwhile, as from a second tab, shares it. */
  once({ id, period }: Posted, isNew: boolean, deliver: () => unknown): Promise<void> {
    const running =
      this.#delivering.get(id) ?? this.#deliver(id, period, isNew, deliver).finally(() => this.#delivering.delete(id));
    this.#delivering.set(id, running);
    return running;
  }

  async #deliver(id: string, period: string, isNew: boolean, deliver: () => unknown): Promise<void> {
    const key = `delivered/${this.#prefix}${id}`;
    if (!isNew && (await this.#store.get(key))) return;
    await deliver();
    const ttlMs = this.#ttlOf(period);
    await this.#store.add(key, new Uint8Array(), ttlMs === undefined ? undefined : { ttlMs });
  }
}
