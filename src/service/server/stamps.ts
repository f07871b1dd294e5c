// Keeps the newest tags out of the public list, in which each would otherwise date its message. A message is stamped
// under its epoch and a secret of its hour. Once that secret has expired, the stamp says nothing.
import { type Bytes, counter, equalBytes, utf8 } from '../../core/bytes.js';
import { systemRandom } from '../../core/random.js';
import { Recent } from '../../core/recent.js';
import { hashItems } from '../../hash/sha256.js';
import { settle } from '../../stores/settle.js';
import type { Store } from '../../stores/store.js';
import { HOUR_MS, hourAt, SKEW_MS, unlistedHours } from '../policy.js';

export const STAMP_SIZE = 8;

const stampOf = (secret: Uint8Array, epoch: number, tag: string): Bytes =>
  hashItems([secret, counter(epoch), utf8(tag)]).slice(0, STAMP_SIZE);

export class Stamps {
  readonly #secrets = new Recent<Uint8Array>(2);

  constructor(
    private readonly store: Store,
    private readonly prefix: string,
  ) {}

  /** The first server to ask draws it for all. */
  async #secretOf(hour: number): Promise<Uint8Array> {
    const known = this.#secrets.get(`${hour}`);
    if (known) return known;
    const key = `hours/${this.prefix}${hour}`;
    const ttlMs = Math.max(SKEW_MS, (hour + 1) * HOUR_MS + 2 * SKEW_MS - Date.now());
    return this.#secrets.set(`${hour}`, await settle(this.store, key, () => systemRandom(32), ttlMs));
  }

  async stamp(epoch: number, tag: string): Promise<Bytes> {
    return stampOf(await this.#secretOf(hourAt(Date.now())), epoch, tag);
  }

  /** A test of whether a stamp is of this epoch, and of an hour that may still last by some server's clock. */
  async areNew(epoch: number): Promise<(tag: string, stamp: Uint8Array) => boolean> {
    const secrets = await Promise.all(unlistedHours().map((hour) => this.#secretOf(hour)));
    return (tag, stamp) => secrets.some((secret) => equalBytes(stampOf(secret, epoch, tag), stamp));
  }
}
