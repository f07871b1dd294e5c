// Generates the inner loops of the Montgomery product in the wide build.
//
// A band is BAND digits of one operand, the rows, times all of the other, b. Each column of it is one 128-bit sum, which
// is added to a digit at `sums` and carried at once.
//
// Against each block of BAND digits of b, two products are had for one (Scott, "Missing a Trick: Karatsuba Variations"):
//
//   rᵢ·bⱼ + rⱼ·bᵢ = (rᵢ − rⱼ)·(bⱼ − bᵢ) + rᵢ·bᵢ + rⱼ·bⱼ
//
// The terms rᵢ·bᵢ of a column are one running sum, the diagonal. From one column to the next it gains rᵢ·bᵢ of one block
// and loses that of the block before, which is one product too. So b is given as a table of differences, and BAND columns
// cost BAND·(BAND + 1)/2 products.
import { range } from '../curve/algebra.js';
import {
  both,
  declaration,
  get,
  i64,
  into,
  load,
  low,
  minus,
  product,
  set,
  shiftedOut,
  store,
  total,
  type WideRoutine,
  widen,
} from '../wat.js';

/** Moduli of 1,024, 1,536, 2,048, 3,072 and 4,096 bits all just fit a whole number of bands. */
const DIGIT_BITS = 58;
const BAND = 9;

function assertBounds(): void {
  // A column of doubled rows, and the digit that it meets, which may hold the last carries of two other bands.
  if (2 * BAND + 8 >= 2 ** (63 - DIGIT_BITS)) throw new Error('a carry can pass 64 bits');
}

const ROWS = range(BAND);
const PAIRS = ROWS.flatMap((j) => range(j).map((i) => [i, j]));
/** A block of the table: for each row its bᵢ less that of the block before, then bⱼ − bᵢ for each pair. */
const BLOCK_SIZE = 8 * (BAND + PAIRS.length);

const plus = (name: string, bytes: number): string => set(name, `(i32.add ${get(name)} (i32.const ${bytes}))`);
const row = (i: number): string => get(`r${i}`);
const DIAGONAL = both('diagonal');

/** Sums column k into `column`. The carry comes last, so that the products need not wait for it. */
const sum = (k: number, terms: string[]): string[] => [
  set('carry', `(i64.add ${get('carry')} ${load('sums', 8 * k)})`),
  `${total([...terms, widen('carry')])} ${into('column')}`,
];

const carryOut = set('carry', shiftedOut('column', DIGIT_BITS));

const column = (k: number, terms: string[]): string[] => [
  ...sum(k, terms),
  store('sums', 8 * k, `(i64.and ${low('column')} ${i64(2n ** BigInt(DIGIT_BITS) - 1n)})`),
  carryOut,
];

const lastCarry = (k: number): string => store('sums', 8 * k, `(i64.add ${get('carry')} ${load('sums', 8 * k)})`);

// A load comes first in each product: as the second operand, V8 does it twice.

/** The products of differences in column k of the block at `table + offset`. */
const crosses = (k: number, offset: number): string[] =>
  PAIRS.flatMap(([i, j], n) => (i + j === k ? [product(load('table', offset + 8 * (BAND + n)), get(`d${n}`))] : []));

const rowDifferences = PAIRS.map(([i, j], n) => set(`d${n}`, minus(row(i), row(j))));

const moveDiagonal = (i: number, digit: string): string =>
  `${total([DIAGONAL, product(digit, row(i))])} ${into('diagonal')}`;

/**
 * The columns after the first half of the block at `table`, whose first column is at `sums`. Each turn of the loop does
 * the second half of one block and the first half of the next. `last` is the table's last block, and after it comes
 * what takes the diagonal back to 0.
 */
const remainder = (): string[] => [
  `(if (i32.ne ${get('table')} ${get('last')}) (then (loop $blocks`,
  ...ROWS.flatMap((k) => [
    moveDiagonal(k, load('table', BLOCK_SIZE + 8 * k)),
    ...column(BAND + k, [...crosses(BAND + k, 0), ...crosses(k, BLOCK_SIZE), DIAGONAL]),
  ]),
  plus('sums', 8 * BAND),
  plus('table', BLOCK_SIZE),
  `(br_if $blocks (i32.ne ${get('table')} ${get('last')})))))`,
  ...range(BAND - 1).flatMap((k) => [
    moveDiagonal(k, load('table', BLOCK_SIZE + 8 * k)),
    ...column(BAND + k, [...crosses(BAND + k, 0), DIAGONAL]),
  ]),
  lastCarry(2 * BAND - 1),
];

/** The first half of the first block, whose digits are at `b`, with `more` terms in each column. */
const opening = (b: string, offset: number, more: (k: number) => string[] = () => []): string[] =>
  ROWS.flatMap((k) => [
    moveDiagonal(k, load(b, offset + 8 * k)),
    ...column(k, [...crosses(k, 0), ...more(k), DIAGONAL]),
  ]);

/** Column k of the square of the block at `a`. The rows are its digits doubled, so each cross product comes once. */
const squares = (k: number): string[] =>
  ROWS.filter((i) => 2 * i <= k && k - i < BAND).map((i) =>
    product(load('a', 8 * (k - i)), 2 * i < k ? row(i) : load('a', 8 * i)),
  );

const doubledRows = ROWS.map((i) => set(`r${i}`, `(i64.shl ${load('a', 8 * i)} ${i64(1)})`));

/** Makes row k the signed digit that clears column k. The table starts with the first digits of the modulus. */
const clear = (k: number): string[] => [
  ...sum(
    k,
    range(k).map((i) => product(load('table', 8 * (k - i)), row(i))),
  ),
  set(`r${k}`, `(i64.shr_s (i64.mul ${low('column')} ${get('factor')}) ${i64(64 - DIGIT_BITS)})`),
  `${total([both('column'), product(load('table', 0), row(k))])} ${into('column')}`,
  store('sums', 8 * k, i64(0)),
  carryOut,
];

export const BAND_ROUTINES: WideRoutine[] = [
  {
    // Expects the block's first words to hold the digits of the block before, negated, and leaves the next block so.
    name: 'tabulateBlock',
    parameters: ['table', 'b'],
    body: [
      ...ROWS.flatMap((i) => [
        set(`r${i}`, load('b', 8 * i)),
        store('table', 8 * i, `(i64.add ${row(i)} ${load('table', 8 * i)})`),
        store('table', BLOCK_SIZE + 8 * i, minus(i64(0), row(i))),
      ]),
      ...PAIRS.map(([i, j], n) => store('table', 8 * (BAND + n), minus(row(j), row(i)))),
    ],
  },
  {
    name: 'bandMul',
    parameters: ['sums', 'a', 'table', 'last'],
    body: [
      ...ROWS.map((i) => set(`r${i}`, load('a', 8 * i))),
      ...rowDifferences,
      ...opening('table', 0),
      ...remainder(),
    ],
  },
  {
    // `table` is the block after the one at `a`.
    name: 'bandSquare',
    parameters: ['sums', 'a', 'table', 'last'],
    body: [
      ...doubledRows,
      ...ROWS.flatMap((k) => column(k, squares(k))),
      plus('sums', 8 * BAND),
      ...rowDifferences,
      ...opening('a', 8 * BAND, (k) => squares(BAND + k)),
      ...remainder(),
    ],
  },
  {
    name: 'lastBandSquare',
    parameters: ['sums', 'a'],
    body: [...doubledRows, ...range(2 * BAND - 1).flatMap((k) => column(k, squares(k))), lastCarry(2 * BAND - 1)],
  },
  {
    name: 'bandReduce',
    parameters: ['sums', 'inverse', 'table', 'last'],
    body: [
      set('factor', `(i64.shl ${load('inverse', 0)} ${i64(64 - DIGIT_BITS)})`),
      ...ROWS.flatMap((k) => [...clear(k), moveDiagonal(k, load('table', 8 * k))]),
      ...rowDifferences,
      ...remainder(),
    ],
  },
];

export function bands(): string {
  assertBounds();
  const constants = Object.entries({ DIGIT_BITS, BAND, BLOCK_SIZE }).map(([name, n]) => `export const ${name} = ${n};`);
  return [...constants, ...BAND_ROUTINES.map(declaration)].join('\n');
}
