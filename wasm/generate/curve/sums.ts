// The unrolled linear routines of Fp, in SIMD. None carries from limb to limb unless it says so.
import { range } from './algebra.js';
import type { Layout } from './layout.js';
import { quotientOf, routine } from './products.js';

const at = (from: string, i: number, offset = 0): string => `v128.load(${from}, ${offset + 16 * i})`;
const put = (i: number, value: string, offset = 0): string => `v128.store(r, ${value}, ${offset + 16 * i});`;

const each = (vectors: number, value: (i: number) => string): string[] => range(vectors).map((i) => put(i, value(i)));

/** Stores the vectors x0, x1, … after moving what each limb but the last has in excess to the next, all at once. */
function carried({ vectors, count, bits }: Layout): string[] {
  const last = range(4).map((lane) => (4 * (vectors - 1) + lane < count - 1 ? -1 : 0));
  return [
    `const half = i32x4.splat(${2 ** (bits - 1)});`,
    ...range(vectors).flatMap((i) => {
      const excess = `i32x4.shr_s(i32x4.add(x${i}, half), ${bits})`;
      const below = i === 0 ? 'i32x4.splat(0)' : `c${i - 1}`;
      return [
        `const c${i} = ${i === vectors - 1 ? `v128.and(${excess}, i32x4(${last.join(', ')}))` : excess};`,
        put(i, `i32x4.add(i32x4.sub(x${i}, i32x4.shl(c${i}, ${bits})), i32x4.shuffle(${below}, c${i}, 3, 4, 5, 6))`),
      ];
    }),
  ];
}

/** r = j·a + k·b − (the nearest multiple of p), carried. */
function combination(layout: Layout): string[] {
  const top = (from: string): string => `<i64>load<i32>(${from}, ${4 * (layout.count - 1)})`;
  const times = (value: string, factor: string): string => `i32x4.mul(${value}, ${factor})`;
  return [
    `const quotient = i32x4.splat(<i32>(${quotientOf(layout, `${top('a')} * j + ${top('b')} * k`)}));`,
    'const js = i32x4.splat(j), ks = i32x4.splat(k);',
    ...range(layout.vectors).map((i) => {
      const total = `i32x4.add(${times(at('a', i), 'js')}, ${times(at('b', i), 'ks')})`;
      return `const x${i} = i32x4.sub(${total}, ${times(at('MODULUS_LIMBS', i), 'quotient')});`;
    }),
    ...carried(layout),
  ];
}

/** Reads every entry of a table, and keeps the one at `index` or zeros. The checked build keeps the largest bounds. */
function lookup({ vectors, checked }: Layout): string[] {
  const kept = range(vectors + Number(checked));
  return [
    ...kept.map((i) => `let x${i} = i32x4.splat(0);`),
    'const step = i32x4.splat(1), zero = i32x4.splat(0);',
    'for (let left = i32x4.splat(index); table < end; table += stride, left = i32x4.sub(left, step)) {',
    '  const mask = i32x4.eq(left, zero);',
    ...range(vectors).map((i) => `  x${i} = v128.or(x${i}, v128.and(${at('table', i)}, mask));`),
    ...(checked ? [`  x${vectors} = f64x2.max(x${vectors}, ${at('table', vectors)});`] : []),
    '}',
    ...kept.map((i) => put(i, `x${i}`)),
  ];
}

/** k·x in 64-bit lanes by shifts, which are faster than the product. */
const multiple = (x: string, k: bigint): string =>
  range(k.toString(2).length)
    .filter((bit) => (k >> BigInt(bit)) % 2n)
    .map((bit) => (bit ? `i64x2.shl(${x}, ${bit})` : x))
    .reduce((a, b) => `i64x2.add(${a}, ${b})`);

/** Routines on a pair of products, which is an unreduced element of Fp2. */
function pairRoutines({ productVectors, productSize }: Layout, xi: bigint): string[] {
  const complex = range(productVectors).flatMap((i) => [
    `const x${i} = ${at('r', i)}, y${i} = ${at('imaginary', i)};`,
    put(i, `i64x2.sub(x${i}, y${i})`),
    put(i, `i64x2.sub(i64x2.sub(${at('r', i, productSize)}, x${i}), y${i})`, productSize),
  ]);
  const addXi = range(productVectors).flatMap((i) => [
    `const x${i} = ${at('b', i)}, y${i} = ${at('b', i, productSize)};`,
    put(i, `i64x2.sub(i64x2.add(${at('a', i)}, ${multiple(`x${i}`, xi)}), y${i})`),
    put(i, `i64x2.add(i64x2.add(${at('a', i, productSize)}, ${multiple(`y${i}`, xi)}), x${i})`, productSize),
  ]);
  return [
    routine('pairFromKaratsuba(r: usize, imaginary: usize)', complex),
    routine('pairAddXi(r: usize, a: usize, b: usize)', addXi),
  ];
}

const binary = (name: string, operation: string, vectors: number): string =>
  routine(
    `${name}(r: usize, a: usize, b: usize)`,
    each(vectors, (i) => `${operation}(${at('a', i)}, ${at('b', i)})`),
  );

/** Sums of limbs in 32-bit lanes. */
export function limbRoutines(layout: Layout): string[] {
  const { vectors } = layout;
  return [
    binary('limbsAdd', 'i32x4.add', vectors),
    binary('limbsSub', 'i32x4.sub', vectors),
    routine(
      'limbsTimes(r: usize, a: usize, k: i32)',
      each(vectors, (i) => `i32x4.mul(${at('a', i)}, i32x4.splat(k))`),
    ),
    routine('limbsCarry(r: usize, a: usize)', [
      ...range(vectors).map((i) => `const x${i} = ${at('a', i)};`),
      ...carried(layout),
    ]),
    routine('limbsCombine(r: usize, a: usize, j: i32, b: usize, k: i32)', combination(layout)),
    routine('limbsToHalves(r: usize)', []),
    routine('limbsFromHalves(r: usize)', []),
  ];
}

/** What serves every build: moving elements, and sums of unreduced products. */
export function commonRoutines(layout: Layout, xi: bigint): string[] {
  const { vectors, productVectors } = layout;
  return [
    routine(
      'limbsCopy(r: usize, a: usize)',
      each(layout.size / 16, (i) => at('a', i)),
    ),
    routine(
      'limbsSelect(r: usize, a: usize, mask: i32)',
      each(vectors, (i) => `v128.bitselect(${at('a', i)}, ${at('r', i)}, i32x4.splat(mask))`),
    ),
    routine('limbsLookup(r: usize, table: usize, end: usize, stride: usize, index: i32)', lookup(layout)),
    binary('columnsAdd', 'i64x2.add', productVectors),
    binary('columnsSub', 'i64x2.sub', productVectors),
    routine(
      'columnsCross(r: usize, a: usize, b: usize)',
      each(productVectors, (i) => `i64x2.sub(i64x2.sub(${at('r', i)}, ${at('a', i)}), ${at('b', i)})`),
    ),
    ...pairRoutines(layout, xi),
  ];
}
