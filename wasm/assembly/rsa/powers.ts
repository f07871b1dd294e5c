// Products of powers with one chain of squarings (Straus): windows for plain bases, combs (Lim and Lee) for fixed ones.

import { mul, size, square } from './digits';
import { bitsAt } from './integers';
import { allocate } from './memory';
import { fromInteger, one } from './residues';

const TEETH = 6;
const COLUMNS = 64;
const ENTRIES = 1 << TEETH;
const COMB = 0;

@unmanaged
class Term {
  /** The next of a list, or the address 0. */
  next: usize;
  table: usize;
  /** The integer, or for sliding windows one byte for each of its bits: the odd window that starts there, or 0. */
  exponent: usize;
  bits: i32;
  /** Of a window, or `COMB`. */
  width: i32;
}

function prepend(next: usize, table: usize, exponent: usize, bits: i32, width: i32): usize {
  const made = changetype<Term>(allocate(offsetof<Term>()));
  made.next = next;
  made.table = table;
  made.exponent = exponent;
  made.bits = bits;
  made.width = width;
  return changetype<usize>(made);
}

/** A term for `product`, with the table base⁰ … base^(2^width − 1). */
export function plainTerm(next: usize, base: usize, baseBytes: i32, exponent: usize, bytes: i32): usize {
  const width = bytes <= 4 ? 2 : bytes <= 48 ? 4 : 5;
  const table = allocate(size << width);
  memory.copy(table, one, size);
  fromInteger(table + size, base, baseBytes);
  for (let i = 2; i < 1 << width; i += 2) {
    square(table + i * size, table + (i >> 1) * size);
    mul(table + (i + 1) * size, table + i * size, table + size);
  }
  return prepend(next, table, exponent, 8 * bytes, width);
}

/** A term for `productVartime`, with as many odd powers as its sliding windows need. */
export function plainTermVartime(next: usize, base: usize, baseBytes: i32, exponent: usize, bytes: i32): usize {
  const width = bytes <= 3 ? 1 : bytes <= 32 ? 4 : bytes <= 128 ? 5 : 6;
  const windows = allocate(8 * bytes);
  let largest = 1;
  let bits = 0;
  for (let at = 0; at < 8 * bytes; at++) {
    const window = bitsAt(exponent, at, width);
    if (!(window & 1)) continue;
    store<u8>(windows + at, window);
    largest = max(largest, window);
    bits = at + 1;
    at += width - 1;
  }
  const table = allocate(size * ((largest >> 1) + 1));
  const squared = allocate(size);
  fromInteger(table, base, baseBytes);
  if (largest > 1) square(squared, table);
  for (let i = 1; i <= largest >> 1; i++) mul(table + i * size, table + (i - 1) * size, squared);
  return prepend(next, table, windows, bits, width);
}

/** A term for either product, whose table has a block for every 384 bits of the exponent. */
export function combTerm(next: usize, table: usize, exponent: usize, bytes: i32): usize {
  return prepend(next, table, exponent, 8 * bytes, COMB);
}

/**
 * One block of a comb: entry i is the product of first^(2^(64t)) over the set bits t of i. The first block starts from
 * the integer `from`; a later one passes no `bytes`, and `from` is the last tooth of the block before.
 */
export function combBlock(from: usize, bytes: i32): usize {
  const block = allocate(ENTRIES * size);
  memory.copy(block, one, size);
  if (bytes) fromInteger(block + size, from, bytes);
  for (let t = 0; t < TEETH; t++) {
    const tooth = block + (size << t);
    if (t > 0 || !bytes) for (let i = 0; i < COLUMNS; i++) square(tooth, i ? tooth : from);
    for (let i = 1; i < 1 << t; i++) mul(tooth + i * size, block + i * size, tooth);
    from = tooth;
  }
  return block;
}

/** Entry `index` of a table, with every entry read under a mask. */
function lookUp(out: usize, table: usize, entries: i32, index: i32): void {
  const wanted = i32x4.splat(index);
  const step = i32x4.splat(1);
  const stride = size;
  // 64 bytes at a time. Where that passes the end of an entry, the surplus lands in the padding of `out`.
  for (let at = 0; at < stride; at += 64) {
    let a = i32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let position = a;
    for (let entry = table + at, end = entry + entries * stride; entry < end; entry += stride) {
      const mask = i32x4.eq(position, wanted);
      position = i32x4.add(position, step);
      a = v128.or(a, v128.and(mask, v128.load(entry, 0)));
      b = v128.or(b, v128.and(mask, v128.load(entry, 16)));
      c = v128.or(c, v128.and(mask, v128.load(entry, 32)));
      d = v128.or(d, v128.and(mask, v128.load(entry, 48)));
    }
    v128.store(out + at, a, 0);
    v128.store(out + at, b, 16);
    v128.store(out + at, c, 32);
    v128.store(out + at, d, 48);
  }
}

/** The residue of the product of a list of terms. Unless `vartime`, the work depends on their lengths alone. */
function run(terms: usize, vartime: bool): usize {
  const result = allocate(size);
  const entry = allocate(size);
  let top = 0;
  for (let next = terms; next; ) {
    const term = changetype<Term>(next);
    next = term.next;
    top = max(top, term.width === COMB ? COLUMNS : term.bits);
  }
  memory.copy(result, one, size);
  let started = false;
  for (let at = top - 1; at >= 0; at--) {
    if (started) square(result, result);
    for (let next = terms; next; ) {
      const term = changetype<Term>(next);
      next = term.next;
      const isComb = term.width === COMB;
      if (isComb && at >= COLUMNS) continue;
      // A comb has a factor in each block, and a window has one at most.
      for (let bit = at, table = term.table; bit < term.bits; bit += TEETH * COLUMNS, table += ENTRIES * size) {
        let index = 0;
        let width = 0;
        if (isComb) {
          for (; width < TEETH && bit + width * COLUMNS < term.bits; width++) {
            index |= bitsAt(term.exponent, bit + width * COLUMNS, 1) << width;
          }
        } else if (vartime) {
          index = load<u8>(term.exponent + at);
        } else if (at % term.width === 0) {
          width = term.width;
          index = bitsAt(term.exponent, at, width);
        }
        if (vartime ? index : width) {
          let factor = entry;
          if (vartime) factor = table + (isComb ? index : index >> 1) * size;
          else lookUp(entry, table, 1 << width, index);
          if (started) mul(result, result, factor);
          else memory.copy(result, factor, size);
          started = true;
        }
        if (!isComb) break;
      }
    }
  }
  return result;
}

export function product(terms: usize): usize {
  return run(terms, false);
}

export function productVartime(terms: usize): usize {
  return run(terms, true);
}
