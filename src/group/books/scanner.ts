import type { Pacer } from '../../core/task.js';
import type { ReadableStore } from '../../stores/store.js';
import type { RegistryEntry } from './registry.js';
import type { Shelf } from './shelf.js';

/** Prepares for `count` entries. The result gives the place of the match in a block of entry values, or −1. */
type Search = (count: number) => (block: Uint8Array[]) => number;

/** Entries that are listed between two reports of progress. */
const LISTED_PER_STEP = 256;

/** Tries all of a registry's entries. Entries never change, so each is fetched and decrypted only once. */
export class Scanner {
  readonly #keys = new Set<string>();
  readonly #entries: RegistryEntry[] = [];

  constructor(private readonly shelf: Shelf<RegistryEntry, ReadableStore>) {}

  /** Tries the entries that are known, then those that the store has gained. Progress counts the entries tried. */
  async find(search: Search, blockSize: number, pacer: Pacer): Promise<RegistryEntry | undefined> {
    const known = this.#entries.length;
    const found = await this.#try(0, known, search, blockSize, pacer);
    if (found) return found;

    let listed = 0;
    for await (const [key, record] of this.shelf.list()) {
      if (!this.#keys.has(key)) {
        this.#entries.push(this.shelf.open(key, record));
        this.#keys.add(key);
      }
      if (++listed % LISTED_PER_STEP === 0) await pacer.step(known);
    }
    return this.#try(known, this.#entries.length, search, blockSize, pacer);
  }

  async #try(from: number, to: number, search: Search, size: number, pacer: Pacer): Promise<RegistryEntry | undefined> {
    if (from === to) return undefined;
    const searchBlock = search(to - from);
    for (let at = from; at < to; at += size) {
      const block = this.#entries.slice(at, Math.min(at + size, to));
      const place = searchBlock(block.map(({ value }) => value));
      await pacer.step(at + block.length, to);
      if (place >= 0) return block[place];
    }
    return undefined;
  }
}
