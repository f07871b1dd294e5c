// The products and reductions of Fp in the wide build: 128-bit columns of limbs that are twice as wide.
import { get, i64, into, load, product, set, shiftedOut, store, total, type WideRoutine, widen } from '../wat.js';
import { range } from './algebra.js';
import type { Layout } from './layout.js';
import { inColumn, reductionPlan, stepFactor } from './reduction.js';

const loads = (name: string, count: number): string[] => range(count).map((i) => set(`${name}${i}`, load(name, 8 * i)));

const products = (k: number, count: number): string[] =>
  inColumn(k, count).map((i) => product(get(`a${i}`), get(`b${k - i}`)));

/** With dᵢ = 2aᵢ, each cross product comes once. */
const squares = (k: number, count: number): string[] =>
  inColumn(k, count).flatMap((i) =>
    2 * i > k ? [] : [product(get(`${2 * i < k ? 'd' : 'a'}${i}`), get(`a${k - i}`))],
  );

const doubles = (count: number): string[] =>
  range(count - 1).map((i) => set(`d${i}`, `(i64.shl ${get(`a${i}`)} ${i64(1)})`));

const masked = ({ bits }: Layout, value: string): string => `(i64.and ${value} ${i64((1n << BigInt(bits)) - 1n)})`;

/** The column in `low` and `high` without its lowest limb. It fits 64 bits. */
const carryOut = ({ bits }: Layout): string => set('carry', shiftedOut('low', 'high', bits));

/** An unreduced product: 2·count limbs, each but the last in [0, 2^bits). */
const unreduced = (layout: Layout, columnOf: (k: number) => string[]): string[] => [
  ...range(2 * layout.count - 1).flatMap((k) => [
    `${total([...columnOf(k), ...(k > 0 ? [widen('carry')] : [])])} ${into('low', 'high')}`,
    store('r', 8 * k, masked(layout, get('low'))),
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
      `${total([...columnOf(k), ...gained, widen('carry')])} ${into('low', 'high')}`,
    ];
    if (role === 'fold') return [...column, set(`m${k}`, masked(layout, get('low'))), carryOut(layout)];
    if (role === 'output') {
      return [
        ...column,
        store('r', 8 * (k - count), `(i64.sub ${masked(layout, get('low'))} ${half})`),
        carryOut(layout),
      ];
    }
    const cancelled = total([`${get('low')} ${get('high')}`, product(get(`m${k}`), i64(layout.limbs(p)[0]))]);
    const digit = masked(layout, `(i64.mul ${get('low')} ${i64(stepFactor(layout))})`);
    return [...column, set(`m${k}`, digit), `${cancelled} ${into('low', 'high')}`, carryOut(layout)];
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
    { name: 'columnsReduce', parameters: ['r', 'a'], body: reduction(layout, () => [], true, true) },
  ];
}
