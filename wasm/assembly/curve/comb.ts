// Multiplication by a secret scalar on a curve with no endomorphism, by signed combs (Hamburg, "Fast and compact
// elliptic-curve cryptography"), in constant time.
//
// The scalar is Σ ±2ⁱ over `TEETH`·blocks rows of equal length, and each column of a block is one affine entry of that
// block's table. Most doublings go into the tables, so they are done once for all scalars of one base.
import { Fp } from '../field/fp';
import { bitsAt, wordAt } from '../field/words';
import { ORDER_BITS, ORDER_WORDS, PART_WORDS, SCALAR_WORDS } from '../generated/constants';
import { FP_SIZE } from '../generated/limbs';
import { addEntryJacobian } from './jacobian';
import { resetWork, takeWork } from './memory';
import { lookup, nth, multiply as straus } from './multiply';
import { Point } from './point';
import { PART_SIZE } from './split';

const TEETH = 5;
/** The top tooth of an entry is positive, and the others have every choice of signs. */
const ENTRIES = 1 << (TEETH - 1);
const TABLE_SIZE: usize = 2 * FP_SIZE * ENTRIES;
/** The blocks of a comb that is kept. A comb for one scalar has one. */
const KEPT_BLOCKS = 2;

function columnsOf(blocks: i32): i32 {
  return (ORDER_BITS + TEETH * blocks - 1) / (TEETH * blocks);
}

/** Row t of block b stands for 2^((TEETH·b + t)·columns)·a. */
function writeTables(tables: usize, a: Point<Fp>, blocks: i32): void {
  const entries = changetype<Point<Fp>>(takeWork(a.size * ENTRIES * blocks));
  const twice = changetype<Point<Fp>>(takeWork(a.size * TEETH));
  const tooth = a.scratch();
  tooth.copy(a);
  for (let block = 0; block < blocks; block++) {
    // The first entry has every lower tooth negative, and twice a tooth turns its sign.
    const first = nth(entries, ENTRIES * block);
    if (block > 0) tooth.doubleTimes(tooth, columnsOf(blocks));
    first.copy(tooth);
    for (let t = 1; t < TEETH; t++) {
      nth(twice, t - 1).doubleTimes(tooth, 1);
      tooth.doubleTimes(nth(twice, t - 1), columnsOf(blocks) - 1);
      if (t === TEETH - 1) first.negateIf(1);
      first.add(first, tooth);
    }
    for (let i = 1; i < ENTRIES; i++) nth(first, i).add(nth(first, i & (i - 1)), nth(twice, ctz(i)));
  }
  entries.storeEntries(tables, ENTRIES * blocks);
}

/** Writes k or k − q, whichever is odd, in two's complement. Bit i + 1 of an odd number is set if its digit ±2ⁱ is positive. */
function makeOdd(odd: usize, k: usize): void {
  const even = <i64>(wordAt(k, 0) & 1) - 1;
  let carry: i64 = 0;
  for (let i = 0; i < PART_WORDS; i++, carry >>= 32) {
    if (i < SCALAR_WORDS) carry += <i64>wordAt(k, i) - (<i64>wordAt(ORDER_WORDS, i) & even);
    store<u32>(odd + 4 * i, <u32>carry);
  }
}

/** The entry whose teeth are the digits `lowest`, `lowest` + `columns` and so on, of `length` digits in all. */
function pick(r: Point<Fp>, table: usize, odd: usize, lowest: i32, columns: i32, length: i32): void {
  let signs = 0;
  for (let t = 0, at = lowest + 1; t < TEETH; t++, at += columns) {
    signs |= (<i32>bitsAt(odd, at, 1) ^ i32(at === length)) << t; // the top digit has the sign of the whole
  }
  const negative = (signs >> (TEETH - 1)) ^ 1;
  lookup(r.at, table, r.entrySize, ENTRIES, (signs ^ -negative) & (ENTRIES - 1));
  r.negateIf(negative);
}

/**
 * In column j, the sum so far plus or minus an entry is the base times a signed sum of distinct powers of two, all below
 * 2^(length − j). That is not zero, and until the last few columns it is smaller than q. So until then no addition is
 * exceptional, and Jacobian coordinates serve. The last columns take complete additions.
 */
function sumColumns(r: Point<Fp>, tables: usize, k: usize, blocks: i32): void {
  const odd = memory.data(<i32>PART_SIZE, 16);
  const picked = r.scratch();
  const columns = columnsOf(blocks);
  const length = TEETH * blocks * columns;
  const complete = length - ORDER_BITS;
  makeOdd(odd, k);
  for (let j = columns - 1; j >= 0; j--) {
    if (j < complete) r.doubleTimes(r, 1);
    else if (j < columns - 1) r.doubleJacobian(r);
    if (j === complete) r.fromJacobian(r);
    for (let block = 0; block < blocks; block++) {
      const isFirst = j === columns - 1 && block === 0;
      pick(isFirst ? r : picked, tables + TABLE_SIZE * block, odd, TEETH * block * columns + j, columns, length);
      if (isFirst) r.z.copy(r.z.one);
      else if (j > complete) addEntryJacobian(r, picked);
      else r.addEntry(r, picked);
    }
  }
  // The identity alone has entries with y = 0.
  picked.setIdentity();
  r.copyIf(picked, changetype<Point<Fp>>(tables).y.isZero());
}

/** r = Σ kᵢ·aᵢ over at least one term. The sums of several bases can meet anywhere, so those take complete additions. */
export function multiply(r: Point<Fp>, terms: Point<Fp>, count: i32): void {
  if (count > 1) {
    straus(r, terms, count);
    return;
  }
  resetWork();
  const table = takeWork(TABLE_SIZE);
  writeTables(table, terms, 1);
  sumColumns(r, table, terms.at + terms.size, 1);
}

export function combSize(): usize {
  return TABLE_SIZE * KEPT_BLOCKS;
}

export function combPrepare(comb: usize, a: Point<Fp>): void {
  resetWork();
  writeTables(comb, a, KEPT_BLOCKS);
}

/** r = k times the base of the comb. */
export function combMultiply(r: Point<Fp>, comb: usize, k: usize): void {
  sumColumns(r, comb, k, KEPT_BLOCKS);
}
