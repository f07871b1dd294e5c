// The linear routines of Fp in the wide build. They are scalar: SIMD has no fast product or signed shift of 64-bit lanes.
import { range } from './algebra.js';
import type { Layout } from './layout.js';
import { routine, scaling } from './products.js';

const at = (from: string, i: number): string => `load<i64>(${from}, ${8 * i})`;

export function wideLimbRoutines(layout: Layout): string[] {
  const { count, bits } = layout;
  const each = (value: (i: number) => string): string[] =>
    range(count).map((i) => `store<i64>(r, ${value(i)}, ${8 * i});`);
  const carried = [
    ...range(count - 1).map((i) => `const c${i} = (${at('a', i)} + ${1n << BigInt(bits - 1)}) >> ${bits};`),
    ...each((i) => `${at('a', i)}${i < count - 1 ? ` - (c${i} << ${bits})` : ''}${i > 0 ? ` + c${i - 1}` : ''}`),
  ];
  const halves = range(count).flatMap((i) => [
    `const x${i} = ${at('r', i)};`,
    `store<i32>(r, <i32>x${i} & ${2 ** (bits / 2) - 1}, ${8 * i});`,
    `store<i32>(r, <i32>(x${i} >> ${bits / 2}), ${8 * i + 4});`,
  ]);
  return [
    routine(
      'limbsAdd(r: usize, a: usize, b: usize)',
      each((i) => `${at('a', i)} + ${at('b', i)}`),
    ),
    routine(
      'limbsSub(r: usize, a: usize, b: usize)',
      each((i) => `${at('a', i)} - ${at('b', i)}`),
    ),
    routine(
      'limbsTimes(r: usize, a: usize, k: i32)',
      each((i) => `${at('a', i)} * k`),
    ),
    routine('limbsCarry(r: usize, a: usize)', carried),
    routine(
      'limbsCombine(r: usize, a: usize, j: i32, b: usize, k: i32)',
      scaling(layout, (i) => `${at('a', i)} * j + ${at('b', i)} * k`),
    ),
    routine(
      'limbsScale(r: usize, a: usize, k: i64)',
      scaling(layout, (i) => `${at('a', i)} * k`),
    ),
    routine('limbsToHalves(r: usize)', halves),
    routine(
      'limbsFromHalves(r: usize)',
      each((i) => `<i64>load<i32>(r, ${8 * i}) + (<i64>load<i32>(r, ${8 * i + 4}) << ${bits / 2})`),
    ),
  ];
}
