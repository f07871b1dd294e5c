// The unrolled products and reductions of Fp. Each shares its work between the scalar and the vector multipliers, in the
// shape that measured fastest across engines.
import type { Twin } from '../twin.js';
import { range } from './algebra.js';
import { data } from './constants.js';
import { dotDeclarations, dotFolding } from './dot-folds.js';
import { extmulFolding } from './extmul-folds.js';
import { cutMasks, type Folding } from './folding.js';
import type { Layout } from './layout.js';
import { foldedCount, inColumn, isSparse, reductionPlan, stepFactor } from './reduction.js';
import { sparseSteps } from './sparse.js';

const limb = (from: string, i: number): string => `<i64>load<i32>(${from}, ${4 * i})`;
const sum = (terms: string[]): string => terms.join(' + ') || '0';
const lanesSum = (terms: string[]): string => terms.reduce((total, term) => `i64x2.add(${total}, ${term})`);

const declare = (name: string, count: number, value: (i: number) => string): string[] =>
  range(count).map((i) => `const ${name}${i} = ${value(i)};`);

/** V8 would compute all products of a straight block first, and spill them. This is never taken: no address is so low. */
const fence = (n: number): string => `if (r == ${n + 1}) return;`;

/** A product by one level of Karatsuba on the even and the odd limbs, a = a₀(x²) + x·a₁(x²). */
interface Karatsuba {
  /** Reads all limbs, so the result may take the place of an operand. */
  loads: string[];
  /** The terms of a₀b₀ and a₁b₁ in the two lanes of a vector. */
  outer(k: number): string;
  /** Those of (a₀ − a₁)(b₁ − b₀), as a scalar. */
  middle(k: number): string;
}

/** Columns 2k and 2k + 1, but for the middle term. */
const outerColumns = (k: number): string =>
  lanesSum([`v${k}`, `i64x2.shuffle(${k ? `v${k - 1}` : 'zero'}, v${k}, 1, 2)`]);

const lastColumn = (count: number): string => `i64x2.shuffle(v${count - 2}, zero, 1, 2), ${16 * (count - 1)}`;

/** Writes the columns to `r`. */
const unreduced = ({ count }: Layout, { loads, outer, middle }: Karatsuba): string[] => [
  ...loads,
  'const zero = i64x2.splat(0);',
  ...range(count - 1).flatMap((k) => [
    `const v${k} = ${outer(k)};`,
    `v128.store(r, ${lanesSum([outerColumns(k), `i64x2.replace_lane(zero, 1, ${middle(k)})`])}, ${16 * k});`,
    fence(k),
  ]),
  `v128.store(r, ${lastColumn(count)});`,
];

/**
 * Writes the reduced product to `r`, for a sparse modulus. Each step of the reduction waits for the one before, so the steps
 * follow the product a pair of columns behind, and the wait is hidden.
 */
function woven(layout: Layout, { loads, outer, middle }: Karatsuba): string[] {
  const { count } = layout;
  const steps = sparseSteps(layout, (k) => `load<i64>(COLUMNS, ${8 * k})${k % 2 ? ` + middle${k >> 1}` : ''}`);
  const pair = (k: number): string[] => (k < 0 ? [] : steps.slice(2 * k, 2 * k + 2).flat());
  return [
    ...loads,
    'const zero = i64x2.splat(0);',
    ...range(count - 1).flatMap((k) => [
      `const v${k} = ${outer(k)}, middle${k} = ${middle(k)};`,
      `v128.store(COLUMNS, ${outerColumns(k)}, ${16 * k});`,
      ...pair(k - 1),
      fence(k),
    ]),
    `v128.store(COLUMNS, ${lastColumn(count)});`,
    ...[count - 2, count - 1].flatMap(pair),
  ];
}

const pairs = (name: string, count: number): string[] =>
  declare(name, count / 2, (i) => `v128.load64_zero(${name}, ${8 * i})`);

const differences = (name: string, of: string, count: number, first: 0 | 1): string[] =>
  declare(name, count / 2, (i) => `${limb(of, 2 * i + first)} - ${limb(of, 2 * i + 1 - first)}`);

const lanesProduct = (a: string, b: string): string => `i64x2.extmul_low_i32x4_s(${a}, ${b})`;

const product = ({ count }: Layout): Karatsuba => ({
  loads: [
    ...pairs('a', count),
    ...pairs('b', count),
    ...differences('e', 'a', count, 0),
    ...differences('f', 'b', count, 1),
  ],
  outer: (k) => lanesSum(inColumn(k, count / 2).map((i) => lanesProduct(`a${i}`, `b${k - i}`))),
  middle: (k) => sum(inColumn(k, count / 2).map((i) => `e${i} * f${k - i}`)),
});

/** Each cross product comes once. */
function square({ count }: Layout): Karatsuba {
  function terms(k: number, times: (i: number, j: number) => string, twice: (terms: string[]) => string): string[] {
    const cross = inColumn(k, count / 2).flatMap((i) => (2 * i < k ? [times(i, k - i)] : []));
    return [...(cross.length ? [twice(cross)] : []), ...(k % 2 ? [] : [times(k / 2, k / 2)])];
  }
  const [inLanes, inScalars] = [
    (i: number, j: number): string => lanesProduct(`a${i}`, `a${j}`),
    (i: number, j: number): string => `e${i} * e${j}`,
  ];
  return {
    loads: [...pairs('a', count), ...differences('e', 'a', count, 0)],
    outer: (k) => lanesSum(terms(k, inLanes, (cross) => `i64x2.shl(${lanesSum(cross)}, 1)`)),
    middle: (k) => `-(${sum(terms(k, inScalars, (cross) => `((${sum(cross)}) << 1)`))})`,
  };
}

/** Writes to `r` the columns at `a` divided by R, with normal limbs. */
function reduction(layout: Layout, folds: Folding): string[] {
  const { p, count, bits } = layout;
  const [mask, half] = [2 ** bits - 1, 2 ** (bits - 1)];
  const folded = foldedCount(layout);
  const foldPair = (v: number): string[] => (v < count / 2 ? folds.pair(v) : []);
  const { ahead } = folds;
  const lines = reductionPlan(layout, true)
    .slice(folded)
    .flatMap(({ terms, role }, j) => {
      const k = folded + j;
      const steps = terms.filter(({ from }) => from >= folded).map(({ from, constant }) => `m${from} * ${constant}`);
      const column = j < count ? folds.column(j) : [`load<i64>(a, ${8 * k})`];
      const rounding = role === 'output' ? [`${half}`] : [];
      const total = [
        ...(j % 2 ? [] : foldPair(j / 2 + ahead)),
        `t = ${sum([...column, ...steps, ...rounding])} + carry;`,
      ];
      if (role === 'output')
        return [...total, `store<i32>(r, (<i32>t & ${mask}) - ${half}, ${4 * (k - count)});`, `carry = t >> ${bits};`];
      return [
        ...total,
        `const m${k} = (t * ${stepFactor(layout)}) & ${mask};`,
        `carry = (t + m${k} * ${layout.limbs(p)[0]}) >> ${bits};`,
      ];
    });
  return [
    'let t: i64 = 0, carry: i64 = 0;',
    ...folds.code,
    ...range(ahead).flatMap(foldPair),
    ...lines,
    `store<i32>(r, <i32>carry, ${4 * (count - 1)});`,
  ];
}

/** r = x − round(x/p)·p with normal limbs, where `limbOf` gives the limbs of x. */
export function scaling(layout: Layout, limbOf: (i: number) => string): string[] {
  const { count, bits, laneBits, p } = layout;
  const half = 1n << BigInt(bits - 1);
  const put = (i: number, value: string): string =>
    `store<i${laneBits}>(r, <i${laneBits}>(${value}), ${(i * laneBits) / 8});`;
  const steps = layout.limbs(p).flatMap((modulus, i) => {
    const total = `${limbOf(i)} - quotient * ${modulus} + carry`;
    if (i === count - 1) return [put(i, total)];
    return [`t = ${total} + ${half};`, put(i, `(t & ${2n * half - 1n}) - ${half}`), `carry = t >> ${bits};`];
  });
  return [`const quotient = ${quotientOf(layout, limbOf(count - 1))};`, 'let t: i64 = 0, carry: i64 = 0;', ...steps];
}

/** The nearest multiple of p, estimated from the top limb, or from the upper half of a wide one. */
export function quotientOf({ p, count, bits, laneBits }: Layout, top: string): string {
  const dropped = laneBits === 64 ? bits / 2 : 0;
  return `(((${top}) >> ${dropped}) * ${(1n << BigInt(40 + dropped + bits * (count - 1))) / p} + ${2 ** 39}) >> 40`;
}

/** Routines that take little longer than a call to them. */
const INLINED = /^limbs(Add|Sub|Copy|Times|Mul|Sqr)\(/;

export const routine = (signature: string, body: string[], inlined = INLINED.test(signature)): string =>
  `${inlined ? '@inline ' : ''}export function ${signature}: void {\n  ${body.join('\n  ')}\n}`;

/** The reduction, and where it folds, the arm build's too. */
function reductions(layout: Layout): string[] {
  const usual = (body: string[]): string => routine('columnsReduce(r: usize, a: usize)', body);
  if (isSparse(layout)) return [usual(sparseSteps(layout, (k) => `load<i64>(a, ${8 * k})`).flat())];
  const folds = dotFolding(layout);
  return [
    cutMasks(layout),
    `const FOLDS = ${data([...folds.table], 'i16')};`,
    ...dotDeclarations(layout),
    usual(reduction(layout, folds)),
    routine('columnsReduceOnArm(r: usize, a: usize)', reduction(layout, extmulFolding(layout))),
  ];
}

export const armTwin = (layout: Layout): Twin => ({
  module: 'limbs',
  routines: ['columnsReduce', 'columnsReduceOnArm'],
  tables: [new Uint8Array(dotFolding(layout).table.buffer), new Uint8Array(extmulFolding(layout).table.buffer)],
});

export function productRoutines(layout: Layout): string[] {
  const reduced = (signature: string, terms: Karatsuba, call: string): string =>
    isSparse(layout)
      ? routine(signature, woven(layout, terms), false)
      : routine(signature, [call, 'columnsReduce(r, COLUMNS);']);
  return [
    ...reductions(layout),
    `const COLUMNS = memory.data(${layout.productSize}, 16);`,
    routine('columnsMul(r: usize, a: usize, b: usize)', unreduced(layout, product(layout))),
    routine('columnsSqr(r: usize, a: usize)', unreduced(layout, square(layout))),
    reduced('limbsMul(r: usize, a: usize, b: usize)', product(layout), 'columnsMul(COLUMNS, a, b);'),
    reduced('limbsSqr(r: usize, a: usize)', square(layout), 'columnsSqr(COLUMNS, a);'),
    routine(
      'limbsScale(r: usize, a: usize, k: i64)',
      scaling(layout, (i) => `${limb('a', i)} * k`),
    ),
  ];
}
