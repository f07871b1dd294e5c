import { EMPTY, equalBytes, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import type { Current, PastStep, View } from '../formats.js';
import type { Logged } from './revision.js';

export const startsWith = (whole: Uint8Array, start: Uint8Array): boolean =>
  equalBytes(whole.subarray(0, start.length), start);

/** Entries that are only ever added, kept packed. */
class Packed {
  /** How many entries there are. */
  length = 0;
  /** The bytes of all of them. */
  size = 0;
  #bytes = EMPTY;

  push(entry: Uint8Array): void {
    const [held, size] = [this.#bytes, this.size + entry.length];
    if (size > held.length) {
      this.#bytes = new Uint8Array(2 * size);
      this.#bytes.set(held);
    }
    this.#bytes.set(entry, this.size);
    [this.length, this.size] = [this.length + 1, size];
  }

  /** The entries that there were at this size, as a view. */
  upTo(size: number): Uint8Array {
    return this.#bytes.subarray(0, size);
  }
}

/** What a group's revisions add up to. */
export class History {
  readonly tokens = new Packed();
  readonly signatures = new Packed();
  /** Step i leads to epoch i + 1. */
  readonly steps: PastStep[] = [];
  /** The sizes of these at each revision, where that is known. */
  readonly #ends: ([tokens: number, signatures: number, epoch: number] | undefined)[] = [[0, 0, 0]];
  /** Every revoked identity, token and signature, in hex. */
  readonly #logged = new Set<string>();

  constructor(private readonly gpk: Uint8Array) {}

  get revision(): number {
    return this.#ends.length - 1;
  }

  get epoch(): number {
    return this.steps.length;
  }

  /** Whether this identity is revoked, or this token or signature listed. */
  has(item: Uint8Array): boolean {
    return this.#logged.has(toHex(item));
  }

  /** The steps of later revisions than `since`, from that to epoch `first` up to that to epoch `last`. */
  stepsAfter(since: number, first = 0, last = this.epoch): PastStep[] {
    let at = last;
    while (at > 0 && at >= first && this.steps[at - 1].revision > since) at--;
    return this.steps.slice(at, last);
  }

  stateOf(epoch: number, what: string): Uint8Array {
    if (epoch > this.epoch) {
      fail('stale-key', `the ${what} is of epoch ${epoch}, but the store's books end at epoch ${this.epoch}`);
    }
    return epoch === 0 ? EMPTY : this.steps[epoch - 1].state;
  }

  /** Whether this was an epoch's state. One without a record has several forms, since `restore` may have made it again. */
  had({ epoch, state }: View, what: string): boolean {
    return equalBytes(this.stateOf(epoch, what), state) || this.steps[epoch - 1]?.record.length === 0;
  }

  /** All that the revisions so far hold. It was a group key only if `at` knows this revision. */
  get sum(): Current {
    return this.#current(this.revision, this.tokens.size, this.signatures.size, this.epoch);
  }

  /** The group key's state at a revision, if it is known. */
  at(revision: number): Current | undefined {
    const ends = this.#ends[revision];
    return ends && this.#current(revision, ...ends);
  }

  /** Whether this history has passed through that state. */
  includes({ view, tokens }: Current): boolean {
    const exact = this.at(view.revision);
    if (view.revision > this.revision || view.epoch > this.epoch) return false;
    const own = exact ?? this.sum;
    const fits = exact ? equalBytes : startsWith;
    const sameState = exact ? equalBytes(exact.view.state, view.state) : this.had(view, 'group key');
    const sameEpoch = !exact || own.view.epoch === view.epoch;
    return sameEpoch && sameState && fits(own.tokens, tokens) && fits(own.view.signatures, view.signatures);
  }

  add({ members, tokens, signatures, steps, exact }: Logged): void {
    const revision = this.revision + 1;
    for (const item of [...members, ...tokens, ...signatures]) this.#logged.add(toHex(item));
    for (const token of tokens) this.tokens.push(token);
    for (const signature of signatures) this.signatures.push(signature);
    for (const step of steps) this.steps.push({ ...step, revision });
    this.#ends.push(exact ? [this.tokens.size, this.signatures.size, this.epoch] : undefined);
  }

  #current(revision: number, tokens: number, listed: number, epoch: number): Current {
    const [state, signatures] = [this.stateOf(epoch, 'group'), this.signatures.upTo(listed)];
    return { view: { revision, epoch, gpk: this.gpk, state, signatures }, tokens: this.tokens.upTo(tokens) };
  }
}
