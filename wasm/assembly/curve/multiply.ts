// Multiplication by secret scalars, in any group T: points of G1 or G2, or GT written additively.
// Scalars are split along the endomorphism and recoded in signed windows. Every table is read whole, under a mask.
import { SCALAR_SIZE } from '../field/scalar';
import { FP_SIZE, limbsLookup } from '../generated/limbs';
import { resetWork, takeWork } from './memory';
import { digitOf, magnitudeOf, PART_SIZE } from './split';

/** Element i of a run that starts at `first`. */
export function nth<T>(first: T, i: i32): T {
  return changetype<T>(first.at + first.size * i);
}

/** A term is an element followed by its scalar. */
export function termAt<T>(terms: T, i: i32): T {
  return changetype<T>(terms.at + (terms.size + SCALAR_SIZE) * i);
}

/** Copies entry `index` of `count`, or zeros if there is none such. */
export function lookup(r: usize, table: usize, size: usize, count: i32, index: i32): void {
  for (let at: usize = 0; at < size; at += FP_SIZE) limbsLookup(r + at, table + at, table + size * count, size, index);
}

/** Fills a run of `count` with a, 2a, 3a and so on. */
export function multiples<T>(run: T, a: T, count: i32): void {
  run.copy(a);
  for (let d = 2; d <= count; d++) {
    if (d & 1) nth(run, d - 1).add(nth(run, d - 2), run);
    else nth(run, d - 1).doubleTimes(nth(run, d / 2 - 1), 1);
  }
}

/** r = Σ kᵢ·aᵢ over at least one term, with shared doublings (Straus). */
export function multiply<T>(r: T, terms: T, count: i32): void {
  const lattice = r.lattice;
  const dimension = lattice.dimension;
  const width = dimension < 4 ? 5 : 4;
  const entries = (1 << (width - 1)) + 1;
  const partCount = count * dimension;
  resetWork();
  const parts = takeWork(PART_SIZE * partCount);
  const tables = changetype<T>(takeWork(r.size * entries * partCount));
  for (let i = 0; i < partCount; i++) {
    const table = nth(tables, i * entries);
    table.setIdentity();
    if (i % dimension === 0) {
      const term = termAt(terms, i / dimension);
      lattice.split(parts + PART_SIZE * i, term.at + term.size);
      multiples(nth(table, 1), term, entries - 1);
    } else {
      for (let d = 1; d < entries; d++) nth(table, d).endomorphism(nth(table, d - entries));
    }
  }

  const picked = r.scratch();
  const last = lattice.windows(width) - 1;
  for (let j = last; j >= 0; j--) {
    if (j < last) r.doubleTimes(r, width);
    for (let i = 0; i < partCount; i++) {
      const digit = digitOf(parts + PART_SIZE * i, j, width);
      lookup(picked.at, nth(tables, i * entries).at, r.size, entries, magnitudeOf(digit));
      picked.negateIf(digit >>> 31);
      if (j === last && i === 0) r.copy(picked);
      else r.add(r, picked);
    }
  }
}
