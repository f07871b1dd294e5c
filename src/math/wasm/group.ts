import { SCALAR_SIZE, type Scalar, type Term } from '../groups.js';
import type { GroupExports } from './exports.js';
import { Held, type Machine, type Value } from './machine.js';
import { value } from './scalars.js';

/** A table costs about this many multiplications, so a base that is used less never pays for one. */
const USES_BEFORE_TABLE = 8;
/** Terms that share doublings or inversions in constant time. Their tables and entries must fit the kernel's work region. */
const SECRET_TERMS = 16;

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
    return this.sum([[base, k]]);
  }

  /** Σ kᵢ·aᵢ. Bases with a table use it, and the others go to `multiply` in runs of `most`. */
  sum(terms: readonly Term<Value>[], multiply: Multiply = this.kernel.Multiply, most = SECRET_TERMS): Value {
    if (terms.length === 0) return this.identity;
    const { m, kernel, size } = this;
    let loose = 0;
    for (const term of terms) this.#countUse(term[0]);
    for (const term of terms) if (!tableOf(term[0])) loose++;
    const tabled = loose < terms.length;

    // The first partial sum is computed in place, and each later one is added to it.
    const r = m.output(size);
    let target = r;
    for (let next = 0; loose > 0; target = m.spare) {
      const count = Math.min(loose, most);
      const run = m.input(count * (size + SCALAR_SIZE));
      for (let placed = 0; placed < count; next++) {
        if (tableOf(terms[next][0])) continue;
        const at = run + placed++ * (size + SCALAR_SIZE);
        m.copyTo(at, terms[next][0], size);
        m.copyTo(at + size, value(terms[next][1]), SCALAR_SIZE);
      }
      multiply(target, run, count);
      if (target !== r) kernel.Add(r, r, target);
      loose -= count;
    }
    if (tabled) {
      this.#fromTables(terms, (product) => {
        if (target === r) m.bytes.copyWithin(r, product, product + size);
        else kernel.Add(r, r, product);
        target = m.spare;
      });
    }
    return m.result(r, size);
  }

  /** Each kᵢ·aᵢ by itself. */
  each(terms: readonly Term<Value>[]): Value[] {
    const { m, size } = this;
    if (!terms.every((term) => tableOf(term[0]))) return terms.map((term) => this.sum([term]));
    const products: Value[] = [];
    this.#fromTables(terms, (product) => products.push(m.copyOf(product, size)));
    return m.done(products);
  }

  /** Hands the address of each product whose base has a table to `take`, in order. */
  #fromTables(terms: readonly Term<Value>[], take: (product: number) => void): void {
    const { m, kernel, size } = this;
    for (let next = 0; next < terms.length; ) {
      let count = 0;
      for (; next < terms.length && count < SECRET_TERMS; next++) {
        const table = tableOf(terms[next][0]);
        if (table) kernel.Gather(count++, m.load(table), m.operand(value(terms[next][1]), 0));
      }
      const products = m.buffer(count * size);
      kernel.SumGathered(products, count);
      for (let i = 0; i < count; i++) take(products + i * size);
    }
  }

  #countUse(base: Value): void {
    if (typeof base === 'number' || base.uses < 0 || base.table) return;
    if (++base.uses > USES_BEFORE_TABLE) base.table = this.table(base, this.tableWidth);
  }
}

const tableOf = (base: Value): Uint8Array | undefined => (typeof base === 'number' ? undefined : base.table);
