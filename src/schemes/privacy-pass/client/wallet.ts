// The client's tokens, in a store. Whoever removes a token may send it, so no two tabs or calls get the same.
import { type Bytes, toHex, utf8 } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { systemRandom } from '../../../core/random.js';
import { u16 } from '../../../formats/short.js';
import { sha256 } from '../../../hash/sha256.js';
import type { Store } from '../../../stores/store.js';
import type { PassChallenge } from '../api.js';
import type { Keyed } from '../token-type.js';
import { readToken, type Type } from '../wire.js';

const TOKENS = 'privacy-pass/token/';
const BOUND = `${TOKENS}bound/`;
const HOUR_MS = 3_600_000;
const [BOUND_MS, FREE_MS] = [24 * HOUR_MS, 30 * 24 * HOUR_MS];

/** Where the tokens for one challenge of one site lie. No other site can take them, or learn that they are there. */
export interface Pocket {
  prefix: string;
  /** Starts the names of the tokens that fit: those of the challenge's key, if it names one. */
  fitting: string;
  ttlMs: number;
  pinned: Keyed[] | undefined;
}

const nameOf = (site: string): string => toHex(sha256(utf8(site)).subarray(0, 16));

export function pocketOf(site: string, offer: PassChallenge, pinned: Keyed[] | undefined): Pocket {
  const { challenge, context, publicKey, maxAge = 3600 } = offer;
  const bound = context.length > 0;
  const prefix = `${bound ? BOUND : `${TOKENS}free/`}${nameOf(site)}/${toHex(sha256(challenge))}/`;
  const ttlMs = bound ? Math.max(1000, Math.min(1000 * maxAge, BOUND_MS)) : FREE_MS;
  return { prefix, fitting: prefix + (publicKey ? toHex(sha256(publicKey)) : ''), ttlMs, pinned };
}

export class Wallet {
  constructor(
    private readonly store: Store,
    private readonly type: Type,
    private readonly perHour: number,
  ) {}

  async #all(prefix: string): Promise<[string, Uint8Array][]> {
    const entries: [string, Uint8Array][] = [];
    for await (const entry of this.store.list(prefix)) entries.push(entry);
    return entries;
  }

  async held({ prefix, fitting, pinned }: Pocket): Promise<[string, Uint8Array][]> {
    const allowed = pinned?.map(({ keyId }) => prefix + toHex(keyId)) ?? [prefix];
    return (await this.#all(fitting)).filter(([key]) => allowed.some((start) => key.startsWith(start)));
  }

  async take(pocket: Pocket): Promise<Uint8Array | undefined> {
    for (const [key, token] of await this.held(pocket)) if (await this.store.remove(key, token)) return token;
    return undefined;
  }

  async put({ prefix, ttlMs }: Pocket, tokens: Bytes[]): Promise<void> {
    const add = (token: Bytes): Promise<boolean> => {
      const { keyId, nonce } = readToken(this.type, token);
      return this.store.add(`${prefix}${toHex(keyId)}/${toHex(nonce)}`, token, { ttlMs });
    };
    await Promise.all(tokens.map(add));
  }

  async drop(what: Pocket | 'bound' | 'all'): Promise<void> {
    const entries = await this.#all(what === 'all' ? TOKENS : what === 'bound' ? BOUND : what.prefix);
    await Promise.all(entries.map(([key, token]) => this.store.remove(key, token)));
  }

  /**
   * Lets `obtain` get up to `wanted` tokens, within what a site may cost in an hour. The claim is written before the
   * others are counted, so tabs that race stay within the limit together.
   */
  async withinLimit(site: string, wanted: number, obtain: (count: number) => Promise<Bytes[]>): Promise<Bytes[]> {
    const [store, perHour, prefix] = [this.store, this.perHour, `privacy-pass/drawn/${nameOf(site)}/`];
    async function claim(count: number): Promise<[string, Bytes]> {
      const entry: [string, Bytes] = [prefix + toHex(systemRandom(16)), u16.encode(count)];
      await store.add(...entry, { ttlMs: HOUR_MS });
      return entry;
    }
    const own = await claim(wanted);
    let tokens: Bytes[] = [];
    try {
      const others = (await this.#all(prefix)).filter(([key]) => key !== own[0]);
      const left = others.reduce((rest, [, count]) => rest - u16.decode(count), perHour);
      if (left < 1) fail('quota', `${site} has cost ${perHour} tokens within an hour, which is the client's perHour`);
      tokens = await obtain(Math.min(wanted, left));
      return tokens;
    } finally {
      if (tokens.length < wanted) {
        if (tokens.length > 0) await claim(tokens.length);
        await store.remove(...own);
      }
    }
  }
}
