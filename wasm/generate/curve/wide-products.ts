// The products and reductions of Fp in the wide build: 128-bit columns of limbs that are twice as wide.
import {
  both,
  get,
  i64,
  into,
  keep,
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
import { range } from './algebra.js';
import type { Layout } from './layout.js';
import { inColumn, reductionPlan, stepFactor } from './reduction.js';

const loads = (name: string, count: number): string[] => range(count).map((i) => set(`${name}${i}`, load(name, 8 * i)));

/**
 * Column k of a·b, with aᵢbⱼ + aⱼbᵢ = (aᵢ − aⱼ)(bⱼ − bᵢ) + aᵢbᵢ + aⱼbⱼ (Scott, "Missing a Trick: Karatsuba Variations").
 * The terms aᵢbᵢ are a running sum, so the columns must come in order.
 */
function products(k: number, count: number): string[] {
  const moved =
    k < count
      ? total([`${product(get(`a${k}`), get(`b${k}`))} ${keep(`p${k}`)}`, ...(k > 0 ? [both('diagonal')] : [])])
      : `${both('diagonal')} ${both(`p${k - count}`)} i64.sub128`;
  const crosses = inColumn(k, count).flatMap((i) =>
    2 * i < k ? [product(minus(get(`a${i}`), get(`a${k - i}`)), minus(get(`b${k - i}`), get(`b${i}`)))] : [],
  );
  return [`${moved} ${keep('diagonal')}`, ...crosses];
}

/** With dᵢ = 2aᵢ, each cross product comes once. */
const squares = (k: number, count: number): string[] =>
  inColumn(k, count).flatMap((i) =>
    2 * i > k ? [] : [product(get(`${2 * i < k ? 'd' : 'a'}${i}`), get(`a${k - i}`))],
  );

const doubles = (count: number): string[] =>
  range(count - 1).map((i) => set(`d${i}`, `(i64.shl ${get(`a${i}`)} ${i64(1)})`));

const masked = ({ bits }: Layout, value: string): string => `(i64.and ${value} ${i64((1n << BigInt(bits)) - 1n)})`;

/** The column without its lowest limb. It fits 64 bits. */
const carryOut = ({ bits }: Layout): string => set('carry', shiftedOut('column', bits));

/** An unreduced product: 2·count limbs, each but the last in [0, 2^bits). */
const unreduced = (layout: Layout, columnOf: (k: number) => string[]): string[] => [
  ...range(2 * layout.count - 1).flatMap((k) => [
    `${total([...columnOf(k), ...(k > 0 ? [widen('carry')] : [])])} ${into('column')}`,
    store('r', 8 * k, masked(layout, low('column'))),
    carryOut(layout),
  ]),
  store('r', 8 * (2 * layout.count - 1), get('carry')),
];

/** Divides by R the sum of the products `columnOf` and, with `stored`, of the unreduced product at `a`. */
function reduction(layout: Layout, columnOf: (k: number) => string[], stored: boolean, folding: boolean): string[] {
  const { count, bits, p } = layout;
  const half = i64(1n << BigInt(bits - 1));
  const plus = (value: string): string => set('carry', `(i64.add ${get('carry')} ${value})`);
  const lines = reductionPlan(layout, folding).flatMap(({ terms, role }, k) => {
    const gained = terms.map(({ from, constant }) => product(get(`m${from}`), i64(constant)));
    const column = [
      ...(stored ? [plus(load('a', 8 * k))] : []),
      ...(role === 'output' ? [plus(half)] : []),
      `${total([...columnOf(k), ...gained, widen('carry')])} ${into('column')}`,
    ];
    if (role === 'fold') return [...column, set(`m${k}`, masked(layout, low('column'))), carryOut(layout)];
    if (role === 'output') {
      return [
        ...column,
        store('r', 8 * (k - count), `(i64.sub ${masked(layout, low('column'))} ${half})`),
        carryOut(layout),
      ];
    }
    const cancelled = total([both('column'), product(get(`m${k}`), i64(layout.limbs(p)[0]))]);
    const digit = masked(layout, `(i64.mul ${low('column')} ${i64(stepFactor(layout))})`);
    return [...column, set(`m${k}`, digit), `${cancelled} ${into('column')}`, carryOut(layout)];
  });
  return [
    ...lines,
    ...(stored ? [plus(load('a', 8 * (2 * count - 1)))] : []),
    store('r', 8 * (count - 1), get('carry')),
  ];
}

export function wideProducts(layout: Layout): WideRoutine[] {
  const { count } = layout;
  const both = [...loads('a', count), ...loads('b', count)];
  const one = [...loads('a', count), ...doubles(count)];
  return [
    {
      name: 'limbsMul',
      parameters: ['r', 'a', 'b'],
      body: [...both, ...reduction(layout, (k) => products(k, count), false, false)],
    },
    {
      name: 'limbsSqr',
      parameters: ['r', 'a'],
      body: [...one, ...reduction(layout, (k) => squares(k, count), false, false)],
    },
    {
      name: 'columnsMul',
      parameters: ['r', 'a', 'b'],
      body: [...both, ...unreduced(layout, (k) => products(k, count))],
    },
    { name: 'columnsSqr', parameters: ['r', 'a'], body: [...one, ...unreduced(layout, (k) => squares(k, count))] },
    { name: 'columnsReduce', parameters: ['r', 'a'], body: reduction(layout, () => [], true, true) },
  ];
}
