// Generates the inner loops of the Montgomery product in the wide build.
//
// A band is BAND digits of one operand, the rows, times all of the other. Each column of it is one 128-bit sum, which is
// added to a digit at `sums` and carried at once. The triangles at both ends are unrolled, and the full columns between
// them are a loop.
import { range } from '../curve/algebra.js';
import {
  declaration,
  get,
  i64,
  into,
  load,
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
const plus = (name: string, bytes: number): string => set(name, `(i32.add ${get(name)} (i32.const ${bytes}))`);
const digitOfB = (j: number): string => load('b', 8 * j);

/** Row r times the digit of b that it meets in column k, if that is one of the first `length`. */
const products = (k: number, length: number): string[] =>
  ROWS.filter((r) => r <= k && k - r < length).map((r) => product(get(`r${r}`), digitOfB(k - r)));

/** The rows are b's own digits doubled, so each cross product comes once. */
const squares = (k: number, length: number): string[] =>
  ROWS.filter((r) => 2 * r <= k && k - r < length).map((r) =>
    product(2 * r < k ? get(`r${r}`) : digitOfB(r), digitOfB(k - r)),
  );

/** Sums column k into `low` and `high`. The carry comes last, so that the products need not wait for it. */
const sum = (k: number, terms: string[]): string[] => [
  set('carry', `(i64.add ${get('carry')} ${load('sums', 8 * k)})`),
  `${total([...terms, widen('carry')])} ${into('low', 'high')}`,
];

const carryOut = set('carry', shiftedOut('low', 'high', DIGIT_BITS));

const column = (k: number, terms: string[]): string[] => [
  ...sum(k, terms),
  store('sums', 8 * k, `(i64.and ${get('low')} ${i64(2n ** BigInt(DIGIT_BITS) - 1n)})`),
  carryOut,
];

const lastCarry = (k: number): string => store('sums', 8 * k, `(i64.add ${get('carry')} ${load('sums', 8 * k)})`);

/** All columns from `first` on, up to the `end` of b. Both addresses move so that the next column is number BAND. */
const remainder = (first: number): string[] => [
  ...(first === BAND ? [] : ['sums', 'b'].map((name) => plus(name, 8 * (first - BAND)))),
  plus('end', -8 * BAND),
  `(if (i32.ne ${get('b')} ${get('end')}) (then (loop $columns`,
  ...column(BAND, products(BAND, Infinity)),
  plus('sums', 8),
  plus('b', 8),
  `(br_if $columns (i32.ne ${get('b')} ${get('end')})))))`,
  ...range(BAND - 1).flatMap((i) => column(BAND + i, products(BAND + i, BAND))),
  lastCarry(2 * BAND - 1),
];

/** Makes row k the signed digit that clears column k. */
const clear = (k: number): string[] => [
  ...sum(k, products(k, Infinity).slice(0, -1)),
  set(`r${k}`, `(i64.shr_s (i64.mul ${get('low')} ${get('factor')}) ${i64(64 - DIGIT_BITS)})`),
  `${total([`${get('low')} ${get('high')}`, product(get(`r${k}`), digitOfB(0))])} ${into('low', 'high')}`,
  store('sums', 8 * k, i64(0)),
  carryOut,
];

const doubledRows = ROWS.map((r) => set(`r${r}`, `(i64.shl ${digitOfB(r)} ${i64(1)})`));
const SQUARE_COLUMNS = range(2 * BAND - 1);

export const BAND_ROUTINES: WideRoutine[] = [
  {
    name: 'bandMul',
    parameters: ['sums', 'a', 'b', 'end'],
    body: [
      ...ROWS.map((r) => set(`r${r}`, load('a', 8 * r))),
      ...ROWS.flatMap((k) => column(k, products(k, Infinity))),
      ...remainder(BAND),
    ],
  },
  {
    name: 'bandSquare',
    parameters: ['sums', 'b', 'end'],
    body: [
      ...doubledRows,
      ...SQUARE_COLUMNS.flatMap((k) => column(k, squares(k, Infinity))),
      ...remainder(2 * BAND - 1),
    ],
  },
  {
    name: 'lastBandSquare',
    parameters: ['sums', 'b'],
    body: [...doubledRows, ...SQUARE_COLUMNS.flatMap((k) => column(k, squares(k, BAND))), lastCarry(2 * BAND - 1)],
  },
  {
    name: 'bandReduce',
    parameters: ['sums', 'inverse', 'b', 'end'],
    body: [
      set('factor', `(i64.shl ${load('inverse', 0)} ${i64(64 - DIGIT_BITS)})`),
      ...ROWS.flatMap(clear),
      ...remainder(BAND),
    ],
  },
];

export function bands(): string {
  assertBounds();
  const constants = [`export const DIGIT_BITS = ${DIGIT_BITS};`, `export const BAND = ${BAND};`];
  return [...constants, ...BAND_ROUTINES.map(declaration)].join('\n');
}
