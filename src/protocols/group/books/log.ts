// The revocation log. Revision n is one record at place n. `add` succeeds once for each place, so issuers who race
// take turns and none loses another's revocations.
import { EMPTY, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { Pacer } from '../../../core/task.js';
import type { Suite } from '../../../proofs/suite.js';
import type { ReadableStore, Store } from '../../../stores/store.js';
import { lostRecords, takenYetEmpty, Witness } from '../../../stores/witness.js';
import { History } from './history.js';
import { digestOf, type Revision, readRevision, type Seals, writeRevision } from './revision.js';

const MOST_READ_AT_ONCE = 64;
/** How far beyond a new revision the log is searched for one that a hole has cut off. */
const PROBED = [1, 2, 4, 8];

export const RESTORE = 'Call issuer.restore with the newest group key that was published, then restart other issuers';

/** Every write asks for several places in the same books. */
const prefixes = /* @__PURE__ */ new WeakMap<Uint8Array, string>();

/** The store key of a revision. The group's first record stands for revision 0. */
export function placeOf(books: Uint8Array, revision: number): string {
  if (!prefixes.has(books)) prefixes.set(books, `${toHex(books)}/registry/`);
  return prefixes.get(books) + (revision === 0 ? 'group' : `log/${revision}`);
}

/** The records after a revision, until one is missing. With none, that is one `get`. */
export async function* recordsAfter(store: Pick<Store, 'get'>, books: Uint8Array, revision: number) {
  for (let count = 1, last = revision; ; count = Math.min(2 * count, MOST_READ_AT_ONCE)) {
    const keys = Array.from({ length: count }, (_, i) => placeOf(books, last + 1 + i));
    for (const [i, record] of (await Promise.all(keys.map((key) => store.get(key)))).entries()) {
      if (!record) return;
      yield [++last, new Witness(keys[i], record)] as const;
    }
  }
}

interface Group {
  readonly books: Uint8Array;
  readonly gpk: Uint8Array;
  readonly seals: Seals;
  /** The group's first record. */
  readonly cover: Witness;
}

/** The log as far as this process has read it. Records never change, so only the new ones are ever fetched. */
export class Log<S extends ReadableStore = Store> {
  history: History;
  /** The record of the history's last revision. */
  #head: Witness;

  constructor(
    private readonly suite: Suite,
    private readonly store: S,
    private readonly group: Group,
  ) {
    this.history = new History(group.gpk);
    this.#head = group.cover;
  }

  /** Reads what is new. */
  async catchUp(pacer = new Pacer()): Promise<void> {
    const [{ history }, head] = [this, this.#head];
    const from = history.revision;
    for await (const [revision, record] of recordsAfter(this.store, this.group.books, from)) {
      if (revision === from + 1 && (await head.isLostFrom(this.store))) return this.#readAgain();
      if (history !== this.history) return this.catchUp(pacer);
      this.#apply(revision, record);
      await pacer.breathe();
    }
  }

  /** Refuses a store that no longer holds the log as it was read. */
  async expectIntact(): Promise<void> {
    if (await this.#head.isLostFrom(this.store)) await this.#readAgain();
  }

  /**
   * Appends a revision that was worked out from revision `base`. False if another came first. It is not `exact` if no
   * group key ever had just the resulting state.
   */
  async append(this: Log, base: number, revision: Revision, exact = true): Promise<boolean> {
    const { suite, store, group } = this;
    const key = placeOf(group.books, base + 1);
    const beyond = await Promise.all(PROBED.map((further) => store.get(placeOf(group.books, base + 1 + further))));
    await this.expectIntact();
    await this.catchUp();
    if (this.history.revision !== base) return false;
    if (beyond.some(Boolean)) fail('unavailable', `the store lacks "${key}" but has later revisions: put it back`);

    const [head, { view, tokens }] = [this.#head, this.history.sum];
    const offsets = { tokensAt: tokens.length, signaturesAt: view.signatures.length };
    const shown = { ...revision, ...offsets, digest: exact ? digestOf({ view, tokens }, revision) : EMPTY };
    const record = writeRevision(suite, group.seals, key, shown, revision.members);
    if (!(await store.add(key, record))) {
      await this.catchUp();
      if (this.history.revision === base) takenYetEmpty();
      return false;
    }
    // A client may hold a write back while its server is restored.
    if (await head.isLostFrom(store)) {
      await store.remove(key, record);
      lostRecords(RESTORE);
    }
    this.#apply(base + 1, new Witness(key, record), { ...revision, exact });
    return true;
  }

  /** Goes on if the store has been given back all that was read, as `restore` does in records of its own. */
  async #readAgain(): Promise<void> {
    const again = new Log(this.suite, this.store, this.group);
    if (await this.group.cover.isLostFrom(this.store)) lostRecords(RESTORE);
    await again.catchUp();
    if (!again.history.includes(this.history.sum)) lostRecords(RESTORE);
    [this.history, this.#head] = [again.history, again.#head];
  }

  #apply(revision: number, record: Witness, own?: Parameters<History['add']>[0]): void {
    if (revision !== this.history.revision + 1) return; // a concurrent call has applied it
    this.history.add(own ?? readRevision(this.suite, this.group.seals, record.key, record.value));
    this.#head = record;
  }
}
