// The unrolled products and reductions of Fp, in scalar 64-bit instructions. The shapes are those that measured
// fastest in both old and new V8.
import { invert, mod } from '@noble/curves/abstract/modular.js';
import { range } from './algebra.js';
import type { Layout } from './layout.js';

const limb = (from: string, i: number): string => `<i64>load<i32>(${from}, ${4 * i})`;
const column = (from: string, k: number): string => `load<i64>(${from}, ${8 * k})`;
const sum = (terms: string[]): string => terms.join(' + ') || '0';

const declare = (name: string, count: number, value: (i: number) => string): string[] =>
  range(count).map((i) => `const ${name}${i} = ${value(i)};`);

/** The i with 0 ≤ i, k − i < count. */
const inColumn = (k: number, count: number): number[] => range(count).filter((i) => k - i >= 0 && k - i < count);

const product = (a: string, b: string, k: number, count: number): string =>
  sum(inColumn(k, count).map((i) => `${a}${i} * ${b}${k - i}`));

/** Column k of a², with each cross product once. */
function square(k: number, count: number): string {
  const cross = inColumn(k, count).flatMap((i) => (2 * i < k ? [`a${i} * a${k - i}`] : []));
  return sum([...(cross.length ? [`((${sum(cross)}) << 1)`] : []), ...(k % 2 ? [] : [`a${k / 2} * a${k / 2}`])]);
}

/**
 * Writes to `r` the columns divided by R, with normal limbs.
 *
 * A Montgomery step must wait for the step before it. So the lowest `folded` columns are instead multiplied by
 * precomputed multiples of 1/2^bits modulo p, which can all run at once, and two steps finish the division.
 */
function reduction(layout: Layout, columnOf: (k: number) => string, folded: number): string[] {
  const { p, count, bits } = layout;
  const radix = 1n << BigInt(bits);
  const P = layout.limbs(p);
  const folds = range(folded).map((k) => layout.limbs(layout.centred(invert(radix ** BigInt(folded - k), p))));
  const times = (name: string, constant: bigint | undefined): string[] => (constant ? [`${name} * ${constant}`] : []);

  const lines = range(2 * count - 1).flatMap((k) => {
    const terms = [
      columnOf(k),
      ...range(k < folded ? 0 : folded).flatMap((i) => times(`m${i}`, folds[i][k - folded])),
      ...range(Math.min(k, count)).flatMap((i) => (i < folded ? [] : times(`m${i}`, P[k - i]))),
      ...(k < count ? [] : [`${radix / 2n}`]),
    ];
    const total = `t = ${sum(terms)} + carry;`;
    if (k < folded) return [total, `const m${k} = t & ${radix - 1n};`, `carry = t >> ${bits};`];
    if (k < count) {
      const m = `(t * ${mod(-invert(p, radix), radix)}) & ${radix - 1n}`;
      return [total, `const m${k} = ${m};`, `carry = (t + m${k} * ${P[0]}) >> ${bits};`];
    }
    return [
      total,
      `store<i32>(r, (<i32>t & ${radix - 1n}) - ${radix / 2n}, ${4 * (k - count)});`,
      `carry = t >> ${bits};`,
    ];
  });
  return ['let t: i64 = 0, carry: i64 = 0;', ...lines, `store<i32>(r, <i32>carry, ${4 * (count - 1)});`];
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

/** r = k·a − round(k·a/p)·p, with normal limbs. */
function scaling(layout: Layout): string[] {
  const { count, bits, p } = layout;
  const half = 2 ** (bits - 1);
  const steps = layout.limbs(p).flatMap((modulus, i) => {
    const total = `${limb('a', i)} * k - quotient * ${modulus} + carry`;
    if (i === count - 1) return [`store<i32>(r, <i32>(${total}), ${4 * i});`];
    return [
      `t = ${total} + ${half};`,
      `store<i32>(r, (<i32>t & ${2 * half - 1}) - ${half}, ${4 * i});`,
      `carry = t >> ${bits};`,
    ];
  });
  return [
    `const quotient = ${quotientOf(layout, `${limb('a', count - 1)} * k`)};`,
    'let t: i64 = 0, carry: i64 = 0;',
    ...steps,
  ];
}

/** The nearest multiple of p, estimated from the top limb. */
export function quotientOf({ p, count, bits }: Layout, top: string): string {
  return `((${top}) * ${(1n << BigInt(40 + bits * (count - 1))) / p} + ${2 ** 39}) >> 40`;
}

export const routine = (signature: string, body: string[]): string =>
  `export function ${signature}: void {\n  ${body.join('\n  ')}\n}`;

export function productRoutines(layout: Layout): string[] {
  const { count, p } = layout;
  if (count % 2) throw new Error('Karatsuba needs an even number of limbs');
  // A sparse modulus has cheaper Montgomery steps than any folding.
  const folded = layout.limbs(p).filter(Boolean).length < 0.7 * count ? 0 : count - 2;
  const [a, b] = ['a', 'b'].map((name) => declare(name, count, (i) => limb(name, i)));
  const put = fenced();
  return [
    routine('limbsMul(r: usize, a: usize, b: usize)', [
      ...a,
      ...b,
      ...reduction(layout, (k) => product('a', 'b', k, count), 0),
    ]),
    routine('limbsSqr(r: usize, a: usize)', [...a, ...reduction(layout, (k) => square(k, count), folded)]),
    routine('limbsScale(r: usize, a: usize, k: i64)', scaling(layout)),
    routine('columnsMul(r: usize, a: usize, b: usize)', karatsuba(count)),
    routine('columnsSqr(r: usize, a: usize)', [...a, ...range(2 * count - 1).map((k) => put(k, square(k, count)))]),
    routine(
      'columnsReduce(r: usize, a: usize)',
      reduction(layout, (k) => column('a', k), folded),
    ),
  ];
}
