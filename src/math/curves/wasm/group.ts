import type { Scalar, Term } from '../groups.js';
import type { GroupExports } from './exports.js';
import { Held, type Machine, type Value } from './machine.js';
import { value } from './scalars.js';

/** A table costs about this many multiplications, so a base that is used less never pays for one. */
const USES_BEFORE_TABLE = 8;
/** Terms that share doublings or inversions in constant time. Their tables and entries must fit the kernel's work region. */
export const SECRET_TERMS = 16;

type Multiply = GroupExports['Multiply'];

/** What G1, G2 and GT share on the wasm backend, written additively. */
export class WasmGroup {
  /** Bytes of an element inside the kernel. */
  readonly size: number;
  readonly identity: Held;

  constructor(
    private readonly m: Machine,
    private readonly kernel: GroupExports,
    private readonly tableWidth: number,
    private readonly scalarSize: number,
  ) {
    this.size = kernel.Size();
    this.identity = this.constant(kernel.Identity);
  }

  constant(write: (r: number) => void): Held {
    const { m } = this;
    write(m.spare);
    return new Held(m.bytes.slice(m.spare, m.spare + this.size));
  }

  add(a: Value, b: Value): Value {
    const { m } = this;
    const r = m.output(this.size);
    this.kernel.Add(r, m.operand(a, 0), m.operand(b, 1));
    return m.result(r, this.size);
  }

  neg(a: Value): Value {
    const { m } = this;
    const r = m.output(this.size);
    this.kernel.Negate(r, m.operand(a, 0));
    return m.result(r, this.size);
  }

  equals(a: Value, b: Value): boolean {
    return this.m.done(this.kernel.Equals(this.m.operand(a, 0), this.m.operand(b, 1)) === 1);
  }

  fixed(a: Value): Held {
    const held = this.m.keep(a, this.size);
    // Affine entries cannot hold the identity.
    if (held.uses < 0 && !this.equals(held, this.identity)) held.uses = 0;
    return held;
  }

  /** The rows of a base's table, one after the other. */
  table(base: Value, width: number): Uint8Array {
    const { m, kernel } = this;
    const rowSize = kernel.EntrySize() << (width - 1);
    const table = new Uint8Array(rowSize * kernel.Rows(width));
    m.copyTo(m.spare, base, this.size);
    for (let at = 0; at < table.length; at += rowSize) {
      const row = m.input(rowSize);
      kernel.TableRow(row, m.spare, width);
      table.set(m.bytes.subarray(row, row + rowSize), at);
    }
    return table;
  }

  mul(base: Value, k: Scalar): Value {
    const { m, kernel, size } = this;
    this.#countUse(base);
    const r = m.output(size);
    if (this.#gather(0, base, k)) kernel.SumGathered(r, 1, 1);
    else kernel.Multiply(r, this.#place(m.input(size + this.scalarSize), base, k), 1);
    return m.result(r, size);
  }

  /** Σ kᵢ·aᵢ. Bases with a table use it, and the others go to `multiply` in runs of up to `most`. */
  sum(terms: readonly Term<Value>[], multiply: Multiply = this.kernel.Multiply, most = SECRET_TERMS): Value {
    if (terms.length === 0) return this.identity;
    const { m, kernel, size } = this;
    let loose = 0;
    for (let i = 0; i < terms.length; i++) this.#countUse(terms[i][0]);
    for (let i = 0; i < terms.length; i++) if (!tableOf(terms[i][0])) loose++;

    // The first partial sum is computed in place, and each later one is added to it.
    const r = m.output(size);
    let target = r;
    for (let next = 0; loose > 0; target = m.spare) {
      const count = Math.min(loose, most);
      const run = m.input(count * (size + this.scalarSize));
      for (let placed = 0; placed < count; next++) {
        const term = terms[next];
        if (!tableOf(term[0])) this.#place(run + placed++ * (size + this.scalarSize), term[0], term[1]);
      }
      multiply(target, run, count);
      if (target !== r) kernel.Add(r, r, target);
      loose -= count;
    }
    for (let first = 0; first < terms.length; first += SECRET_TERMS) {
      const count = this.#gatherRun(terms, first);
      if (count === 0) continue;
      kernel.SumGathered(target, 1, count);
      if (target !== r) kernel.Add(r, r, target);
      target = m.spare;
    }
    return m.result(r, size);
  }

  /** Each kᵢ·aᵢ by itself. */
  each(terms: readonly Term<Value>[]): Value[] {
    const { m, size } = this;
    if (terms.length > SECRET_TERMS || !terms.every((term) => tableOf(term[0]))) {
      return terms.map((term) => this.mul(term[0], term[1]));
    }
    if (this.#gatherRun(terms, 0) > 0) this.kernel.SumGathered(m.buffer(terms.length * size), terms.length, 1);
    return m.done(terms.map((_, i) => m.copyOf(m.buffer(0) + i * size, size)));
  }

  /** Lays a term out as `Multiply` reads it. */
  #place(at: number, base: Value, k: Scalar): number {
    this.m.copyTo(at, base, this.size);
    this.m.copyTo(at + this.size, value(k), this.scalarSize);
    return at;
  }

  /** Picks the entries of k·base for `SumGathered`, if the base has a table. */
  #gather(place: number, base: Value, k: Scalar): boolean {
    const table = tableOf(base);
    if (table) this.kernel.Gather(place, this.m.load(table), this.m.operand(value(k), 0));
    return table !== undefined;
  }

  /** Of one run of terms, gathers those whose bases have tables, and returns their number. */
  #gatherRun(terms: readonly Term<Value>[], first: number): number {
    let count = 0;
    for (let i = first; i < terms.length && i < first + SECRET_TERMS; i++) {
      if (this.#gather(count, terms[i][0], terms[i][1])) count++;
    }
    return count;
  }

  #countUse(base: Value): void {
    if (typeof base === 'number' || base.uses < 0 || base.table) return;
    if (++base.uses > USES_BEFORE_TABLE) base.table = this.table(base, this.tableWidth);
  }
}

const tableOf = (base: Value): Uint8Array | undefined => (typeof base === 'number' ? undefined : base.table);
