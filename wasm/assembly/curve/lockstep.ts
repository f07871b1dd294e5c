// Long sums in G1 by secret scalars, in constant time, with affine additions that share inversions.
//
// Each digit's place has an accumulator of its own, so a term's picks are added all at once. The accumulators start at a
// random point. No choice of terms can then make an addition exceptional, but by a chance of about 1/q.
import { Fp } from '../field/fp';
import { Scratch } from '../field/scratch';
import { isZeroFlag } from '../field/words';
import { FP_SIZE, limbsLookup } from '../generated/limbs';
import { addAffine } from './affine';
import { resetWork, takeWork } from './memory';
import { nth, termAt } from './multiply';
import { Point } from './point';
import { digitOf, magnitudeOf, PART_SIZE } from './split';

const WIDTH = 5;
const MULTIPLES = 1 << (WIDTH - 1);
/** Terms whose tables are built together. */
const TABLES = 64;
/** Terms whose picks share an inversion. Each has its own set of accumulators. */
const LANES = 4;
const ENTRY_SIZE: usize = 2 * FP_SIZE;
/** Row d of the tables has (d + 1)·P for each term. */
const ROW_SIZE: usize = ENTRY_SIZE * TABLES;

function entryAt(run: usize, i: i32): Point<Fp> {
  return changetype<Point<Fp>>(run + ENTRY_SIZE * i);
}

/** r = a + b along three runs of entries. r may be b. `factors` has room for one more such run. */
function addRuns(r: usize, a: usize, b: usize, count: i32, factors: usize): void {
  const running = Scratch.of<Fp>();
  const inverse = Scratch.of<Fp>();
  running.copy(running.one);
  // For each addition its denominator, then the product of those before it.
  for (let i = 0; i < count; i++) {
    const factor = entryAt(factors, i);
    factor.x.sub(entryAt(b, i).x, entryAt(a, i).x);
    factor.y.copy(running);
    running.mul(running, factor.x);
  }
  running.invert(running);
  for (let i = count - 1; i >= 0; i--) {
    inverse.mul(running, entryAt(factors, i).y);
    running.mul(running, entryAt(factors, i).x);
    addAffine(entryAt(r, i), entryAt(a, i), entryAt(b, i).x, entryAt(b, i).y, inverse);
  }
}

/**
 * r = Σ kᵢ·Pᵢ, given a random point `blind`, which is lost. No Pᵢ but the identity may have an order of 16 or less, as
 * none in G1 has.
 */
export function multiplyInLockstep(r: Point<Fp>, terms: Point<Fp>, count: i32, blind: Point<Fp>): void {
  const dimension = r.lattice.dimension;
  const windows = r.lattice.windows(WIDTH);
  const places = dimension * windows;
  resetWork();
  const tables = takeWork(ROW_SIZE * MULTIPLES);
  const sums = takeWork(ENTRY_SIZE * places * LANES);
  const picks = takeWork(ENTRY_SIZE * places * LANES);
  const factors = takeWork(ENTRY_SIZE * places * LANES);
  const present = takeWork(places * LANES);
  const parts = takeWork(PART_SIZE * dimension);
  const firstRows = changetype<Point<Fp>>(takeWork(r.size * 2 * TABLES));

  const offset = r.scratch();
  offset.doubleTimes(blind, ctz(LANES));
  offset.negateIf(1);
  for (let i = 0; i < places * LANES; i++) {
    if (i === 0) blind.storeEntries(sums, 1);
    else memory.copy(entryAt(sums, i).at, sums, ENTRY_SIZE);
  }

  for (let first = 0; first < count; first += TABLES) {
    const held = min(count - first, TABLES);
    for (let i = 0; i < held; i++) {
      // Any other point stands in for the identity, whose digits count as 0.
      const point = termAt(terms, first + i);
      nth(firstRows, i).copy(point);
      nth(firstRows, i).copyIf(offset, point.isIdentity());
      nth(firstRows, TABLES + i).doubleTimes(nth(firstRows, i), 1);
    }
    for (let d = 0; d < MULTIPLES; d++) {
      const row = tables + ROW_SIZE * d;
      if (d < 2) nth(firstRows, d * TABLES).storeEntries(row, held);
      else addRuns(row, row - ROW_SIZE, tables, held, factors);
    }

    for (let term = 0; term < held; ) {
      let picked = 0;
      for (; picked < places * LANES && term < held; term++) {
        const point = termAt(terms, first + term);
        const mask = point.isIdentity() - 1;
        r.lattice.split(parts, point.at + point.size);
        for (let place = 0; place < places; place++, picked++) {
          const digit = digitOf(parts + PART_SIZE * (place / windows), place % windows, WIDTH) & mask;
          const pick = entryAt(picks, picked);
          for (let at: usize = 0; at < ENTRY_SIZE; at += FP_SIZE) {
            const column = entryAt(tables, term).at + at;
            limbsLookup(pick.at + at, column, column + ROW_SIZE * MULTIPLES, ROW_SIZE, magnitudeOf(digit) - 1);
          }
          pick.negateEntryIf(digit >>> 31);
          store<u8>(present + picked, <u8>(isZeroFlag(digit) ^ 1));
        }
      }
      addRuns(picks, sums, picks, picked, factors);
      for (let i = 0; i < picked; i++) {
        entryAt(sums, i).x.copyIf(entryAt(picks, i).x, load<u8>(present + i));
        entryAt(sums, i).y.copyIf(entryAt(picks, i).y, load<u8>(present + i));
      }
    }
  }

  const window = r.scratch();
  r.setIdentity();
  for (let j = windows - 1; j >= 0; j--) {
    window.setIdentity();
    for (let part = dimension - 1; part >= 0; part--) {
      window.add(window, offset);
      for (let lane = 0; lane < LANES; lane++)
        window.addEntry(window, entryAt(sums, lane * places + part * windows + j));
      if (part > 0) window.endomorphism(window);
    }
    r.doubleTimes(r, WIDTH);
    r.add(r, window);
  }
}
