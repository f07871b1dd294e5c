// Which challenges an origin makes and still accepts. The store's clock ends them, so servers need not agree on the time.
import { type Bytes, counter, EMPTY, equalBytes, toHex } from '../../../core/bytes.js';
import { hashItems, sha256 } from '../../../hash/sha256.js';
import { settle } from '../../../stores/settle.js';
import type { Store } from '../../../stores/store.js';
import { CONTEXT_SIZE } from '../wire.js';

interface Setting {
  store: Store;
  random(length: number): Bytes;
  challengeWith(context: Uint8Array): Bytes;
}

/** The caller's word for whom a challenge is made, and `undefined` for everyone. */
export type Bind = Uint8Array | undefined;

export interface Contexts {
  /** No challenge is accepted for longer. */
  lifeMs: number;
  /** Whether a challenge takes only one token. */
  single: boolean;
  make(bind: Bind): Promise<Bytes>;
  accepts(digest: Uint8Array, bind: Bind): Promise<boolean>;
}

const itemsOf = (bind: Bind): Uint8Array[] => (bind ? [bind] : []);

/** Contexts that are hashed under a random secret, so that nobody gets tokens for one before the origin shows it. */
function keyed({ store, random, challengeWith }: Setting) {
  const place = `privacy-pass/secret/${toHex(sha256(challengeWith(EMPTY)))}/`;
  const under = (secret: Uint8Array, bind: Bind): Bytes => challengeWith(hashItems([secret], itemsOf(bind)));
  return {
    make: async (name: string, bind: Bind, ttlMs?: number): Promise<Bytes> =>
      under(await settle(store, place + name, () => random(32), ttlMs), bind),
    async accepts(name: string, digest: Uint8Array, bind: Bind): Promise<boolean> {
      const secret = await store.get(place + name);
      return secret !== undefined && equalBytes(digest, sha256(under(secret, bind)));
    },
  };
}

/** One challenge for as long as the key lasts. Its context is empty unless it is bound. */
export function lasting(setting: Setting): Contexts {
  const [secrets, plain] = [keyed(setting), setting.challengeWith(EMPTY)];
  const plainDigest = sha256(plain);
  return {
    lifeMs: Number.POSITIVE_INFINITY,
    single: false,
    make: async (bind) => (bind ? secrets.make('lasting', bind) : plain.slice()),
    accepts: async (digest, bind) =>
      bind ? secrets.accepts('lasting', digest, bind) : equalBytes(digest, plainDigest),
  };
}

/** A new challenge in each window of time. It is accepted through the next one, and early from a server that is ahead. */
export function windowed(setting: Setting, windowMs: number): Contexts {
  const secrets = keyed(setting);
  const nameOf = (offset: number): string => `${windowMs}/${Math.floor(Date.now() / windowMs) + offset}`;
  return {
    lifeMs: 2 * windowMs,
    single: false,
    make: (bind) => secrets.make(nameOf(0), bind, 2 * windowMs),
    async accepts(digest, bind) {
      for (const name of [0, -1, 1].map(nameOf)) if (await secrets.accepts(name, digest, bind)) return true;
      return false;
    },
  };
}

/** A random challenge for each request, which the store remembers. */
export function perRequest({ store, random, challengeWith }: Setting, lifeMs: number): Contexts {
  const keyFor = (digest: Uint8Array): string => `privacy-pass/asked/${toHex(digest)}`;
  // Another origin in the same store, or this one with another life, must not take the challenge for its own.
  const markFor = (bind: Bind): Bytes => hashItems([challengeWith(EMPTY), counter(lifeMs)], itemsOf(bind));
  return {
    lifeMs,
    single: true,
    async make(bind) {
      const challenge = challengeWith(random(CONTEXT_SIZE));
      await store.add(keyFor(sha256(challenge)), markFor(bind), { ttlMs: lifeMs });
      return challenge;
    },
    accepts: async (digest, bind) => equalBytes((await store.get(keyFor(digest))) ?? EMPTY, markFor(bind)),
  };
}
