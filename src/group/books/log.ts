// The revocation log. Revision n is one record at place n. `add` succeeds once for each place, so issuers who race
// take turns and none loses another's revocations.
import { EMPTY, toHex } from '../../core/bytes.js';
import { blob, list, struct, type ValueOf } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import { Pacer } from '../../core/task.js';
import type { ReadableStore, Store } from '../../stores/store.js';
import { HASH, type PastStep } from '../formats.js';
import type { Shelf } from './shelf.js';

/** What one revision adds: revoked identities, list tokens, listed signatures and epochs. */
export const Revision = /* @__PURE__ */ struct({
  members: list(HASH),
  tokens: list(blob),
  signatures: list(blob),
  steps: list(struct({ record: blob, state: blob })),
});
export type Revision = ValueOf<typeof Revision>;

const MOST_READ_AT_ONCE = 64;

/** The log as far as this process has read it. Records never change, so only the new ones are ever fetched. */
export class Log<S extends ReadableStore = Store> {
  revision = 0;
  readonly tokens: Uint8Array[] = [];
  readonly signatures: Uint8Array[] = [];
  /** Step i leads to epoch i + 1. */
  readonly steps: PastStep[] = [];
  /** Every identity, token and signature above, in hex. */
  readonly #logged = new Set<string>();

  constructor(private readonly shelf: Shelf<Revision, S>) {}

  get epoch(): number {
    return this.steps.length;
  }

  /** Whether this identity is revoked, or this token or signature listed. */
  has(item: Uint8Array): boolean {
    return this.#logged.has(toHex(item));
  }

  /** The state of an epoch that the log has reached. */
  stateOf(epoch: number, what: string): Uint8Array {
    if (epoch > this.epoch) {
      fail('stale-key', `the ${what} is of epoch ${epoch}, but the store's books end at epoch ${this.epoch}`);
    }
    return epoch === 0 ? EMPTY : this.steps[epoch - 1].state;
  }

  /** Reads what is new. With nothing new, that is one `get`. */
  async catchUp(pacer = new Pacer()): Promise<void> {
    for (let count = 1; ; count = Math.min(2 * count, MOST_READ_AT_ONCE)) {
      const first = this.revision + 1;
      const read = await Promise.all(Array.from({ length: count }, (_, i) => this.shelf.get(`${first + i}`)));
      for (const [i, revision] of read.entries()) {
        if (!revision) return;
        this.#apply(first + i, revision);
      }
      await pacer.breathe();
    }
  }

  /** Appends a revision that was worked out from revision `base`. False if another came first. */
  async append(this: Log, base: number, revision: Revision): Promise<boolean> {
    const held = await this.shelf.settle(`${base + 1}`, revision);
    this.#apply(base + 1, held);
    return held === revision;
  }

  #apply(number: number, { members, tokens, signatures, steps }: Revision): void {
    if (number !== this.revision + 1) return; // a concurrent call has applied it
    this.revision = number;
    for (const item of [...members, ...tokens, ...signatures]) this.#logged.add(toHex(item));
    for (const token of tokens) this.tokens.push(token);
    for (const signature of signatures) this.signatures.push(signature);
    for (const step of steps) this.steps.push({ ...step, revision: number });
  }
}
