// The unrolled products and reductions of Fp, in scalar 64-bit instructions but for the folds. The shapes are those that measured
// fastest in both old and new V8.
import { range } from './algebra.js';
import { type Folding, folding } from './folding.js';
import type { Layout } from './layout.js';
import { foldedCount, inColumn, reductionPlan, stepFactor } from './reduction.js';

const limb = (from: string, i: number): string => `<i64>load<i32>(${from}, ${4 * i})`;
const column = (from: string, k: number): string => `load<i64>(${from}, ${8 * k})`;
const sum = (terms: string[]): string => terms.join(' + ') || '0';

const declare = (name: string, count: number, value: (i: number) => string): string[] =>
  range(count).map((i) => `const ${name}${i} = ${value(i)};`);

const product = (a: string, b: string, k: number, count: number): string =>
  sum(inColumn(k, count).map((i) => `${a}${i} * ${b}${k - i}`));

/** Column k of a², with each cross product once. */
function square(k: number, count: number): string {
  const cross = inColumn(k, count).flatMap((i) => (2 * i < k ? [`a${i} * a${k - i}`] : []));
  return sum([...(cross.length ? [`((${sum(cross)}) << 1)`] : []), ...(k % 2 ? [] : [`a${k / 2} * a${k / 2}`])]);
}

/** Writes to `r` the columns divided by R, with normal limbs. With `folds`, the columns are those at `a`. */
function reduction(layout: Layout, columnOf: (k: number) => string, folds?: Folding): string[] {
  const { p, count, bits } = layout;
  const [mask, half] = [2 ** bits - 1, 2 ** (bits - 1)];
  const folded = folds ? foldedCount(layout) : 0;
  const lines = reductionPlan(layout, Boolean(folds)).flatMap(({ terms, role }, k) => {
    if (role === 'fold') return [];
    const steps = terms.filter(({ from }) => from >= folded).map(({ from, constant }) => `m${from} * ${constant}`);
    const gained = [...(folds?.gain(k - folded) ?? []), ...steps];
    const total = `t = ${sum([columnOf(k), ...gained, ...(role === 'output' ? [`${half}`] : [])])} + carry;`;
    if (role === 'output')
      return [total, `store<i32>(r, (<i32>t & ${mask}) - ${half}, ${4 * (k - count)});`, `carry = t >> ${bits};`];
    return [
      total,
      `const m${k} = (t * ${stepFactor(layout)}) & ${mask};`,
      `carry = (t + m${k} * ${layout.limbs(p)[0]}) >> ${bits};`,
    ];
  });
  const last = `store<i32>(r, <i32>carry, ${4 * (count - 1)});`;
  return ['let t: i64 = 0, carry: i64 = 0;', ...(folds?.code ?? []), ...lines, last];
}

/**
 * Stores columns one at a time. V8 would otherwise compute all products of a straight block first and spill them, so a
 * branch that is never taken ends each column: no address is below 1024.
 */
function fenced(): (k: number, value: string) => string {
  let fences = 0;
  return (k, value) => `store<i64>(r, ${value}, ${8 * k}); if (r == ${++fences}) return;`;
}

/** a·b by one level of Karatsuba: low·low, high·high, and (low − high)·(high − low) for the middle. */
function karatsuba(count: number): string[] {
  const h = count / 2;
  const put = fenced();
  const middle = (k: number): string => product('e', 'f', k, h);
  return [
    ...declare('a', h, (i) => limb('a', i)),
    ...declare('b', h, (i) => limb('b', i)),
    ...range(count - 1).map((k) => put(k, product('a', 'b', k, h))),
    ...declare('c', h, (i) => limb('a', h + i)),
    ...declare('d', h, (i) => limb('b', h + i)),
    ...range(count - 1).map((k) => put(count + k, product('c', 'd', k, h))),
    ...declare('e', h, (i) => `${limb('a', i)} - c${i}`),
    ...declare('f', h, (i) => `d${i} - ${limb('b', i)}`),
    ...range(h - 1).flatMap((k) => [
      `const both${k} = ${column('r', h + k)} + ${column('r', count + k)};`,
      put(h + k, `${middle(k)} + both${k} + ${column('r', k)}`),
      put(count + k, `${middle(h + k)} + both${k} + ${column('r', count + h + k)}`),
    ]),
    put(count - 1, `${middle(h - 1)} + ${column('r', h - 1)} + ${column('r', count + h - 1)}`),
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

export const routine = (signature: string, body: string[]): string =>
  `export function ${signature}: void {\n  ${body.join('\n  ')}\n}`;

const factor = (name: string, count: number): string[] => declare(name, count, (i) => limb(name, i));

/** A sparse modulus has a reduction so short that it is faster in one piece with the product. */
function fusedRoutines(layout: Layout): string[] {
  const { count } = layout;
  const [a, b] = [factor('a', count), factor('b', count)];
  return [
    routine('limbsMul(r: usize, a: usize, b: usize)', [
      ...a,
      ...b,
      ...reduction(layout, (k) => product('a', 'b', k, count)),
    ]),
    routine('limbsSqr(r: usize, a: usize)', [...a, ...reduction(layout, (k) => square(k, count))]),
  ];
}

function routinesThroughColumns({ count, productSize }: Layout): string[] {
  const put = fenced();
  const columns = range(2 * count - 1).map((k) => put(k, square(k, count)));
  return [
    `const COLUMNS = memory.data(${productSize}, 16);`,
    routine('columnsSqr(r: usize, a: usize)', [...factor('a', count), ...columns]),
    routine('limbsMul(r: usize, a: usize, b: usize)', ['columnsMul(COLUMNS, a, b);', 'columnsReduce(r, COLUMNS);']),
    routine('limbsSqr(r: usize, a: usize)', ['columnsSqr(COLUMNS, a);', 'columnsReduce(r, COLUMNS);']),
  ];
}

export function productRoutines(layout: Layout): string[] {
  const folds = foldedCount(layout) > 0 ? folding(layout) : undefined;
  return [
    ...(folds ? [...folds.declarations, ...routinesThroughColumns(layout)] : fusedRoutines(layout)),
    routine(
      'limbsScale(r: usize, a: usize, k: i64)',
      scaling(layout, (i) => `${limb('a', i)} * k`),
    ),
    routine('columnsMul(r: usize, a: usize, b: usize)', karatsuba(layout.count)),
    routine(
      'columnsReduce(r: usize, a: usize)',
      reduction(layout, (k) => column('a', k), folds),
    ),
  ];
}
