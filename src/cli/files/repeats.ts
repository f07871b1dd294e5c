// Finds the cells of a table that people would take for one.
import { hash } from 'node:crypto';
import { fail } from '../../core/errors.js';
import { likenessOf } from '../names.js';

/** Gives the row in which a text first stood. Two spellings would make two members, or a value that few hold. */
export function firstRows(): (text: string, row: number) => number {
  const seen = new Map<string, { text: string; row: number }>();
  return (text, row) => {
    const first = seen.get(likenessOf(text)) ?? { text, row };
    seen.set(likenessOf(text), first);
    if (first.text.normalize() === text.normalize()) return first.row;
    const [ours, theirs] = [text, first.text].map((one) => JSON.stringify(one));
    return fail(
      'duplicate',
      `${ours} differs from ${theirs} in row ${first.row} only in case, width or spacing: mend one`,
    );
  };
}

/** 52 bits, which a number holds exactly. */
const hashOf = (name: string): number => Number.parseInt(hash('sha256', likenessOf(name)).slice(0, 13), 16);

/** Names that must all differ. It keeps eight bytes of each, so it takes a second reading to be sure of a repeat. */
export class Repeats {
  readonly #hashes: number[] = [];

  get count(): number {
    return this.#hashes.length;
  }

  add(name: string): void {
    this.#hashes.push(hashOf(name));
  }

  /** What refuses a repeat in the second reading, if one is needed. */
  refuser(): ((name: string, row: number) => void) | undefined {
    const sorted = Float64Array.from(this.#hashes).sort();
    const [suspects, firstRow] = [new Set(sorted.filter((one, i) => one === sorted[i - 1])), firstRows()];
    if (suspects.size === 0) return undefined;
    return (name, row) => {
      const first = suspects.has(hashOf(name)) ? firstRow(name, row) : row;
      if (first < row) fail('duplicate', `${JSON.stringify(name)} is in row ${first} too`);
    };
  }
}
