// The folds of a reduction (reduction.ts), in SIMD.
//
// The low columns are cut into 16-bit digits, and each digit is multiplied by its own residue modulo p. That is a constant
// matrix times a vector, and `i32x4.dot_i16x8_s` does eight of its products at once. It also leaves the scalar
// multiplier, of which many processors have only one, to the next product.
import { invert } from '@noble/curves/abstract/modular.js';
import { range } from './algebra.js';
import { data } from './constants.js';
import type { Layout } from './layout.js';
import { foldedCount } from './reduction.js';

/** Bits of the lower of a limb's two digits. */
const LOW = 14;

export interface Folding {
  /** The tables and the scratch, for the top of the module. */
  declarations: string[];
  /** Folds the first columns of the product at `a`, and sets `carry` to what they carry into the next. */
  code: string[];
  /** Computes the gains of columns `folded + 2v` and the next. */
  pair(v: number): string;
  /** What column `folded + j` gains. */
  gain(j: number): string[];
}

const lowDigit = (limb: bigint): bigint => BigInt.asIntN(LOW, limb);

/** Throws unless every 32-bit sum fits, whatever the digits. */
function assertBounds(matrix: bigint[][], bits: number): void {
  // A folded limb is an unsigned and a signed part of `bits` bits, and a small third.
  const ranges = [
    [0, 2 ** LOW],
    [-(2 ** (bits - LOW - 1)) - 1, 3 * 2 ** (bits - LOW - 1)],
  ];
  if (ranges[1][1] >= 2 ** 15) throw new Error('a digit can pass 16 bits');
  for (const lane of range(matrix[0].length)) {
    for (const pick of [Math.min, Math.max]) {
      const extremes = matrix.map((row, i) => pick(...ranges[i % 2].map((digit) => digit * Number(row[lane]))));
      if (Math.abs(extremes.reduce((a, b) => a + b)) >= 2 ** 31) throw new Error('a sum of folds can pass 32 bits');
    }
  }
}

export function folding(layout: Layout): Folding {
  const { p, count, bits } = layout;
  const folded = foldedCount(layout);
  if (folded % 4) throw new Error('folds go by whole vectors, so the number of limbs must be 2 modulo 4');
  // Row 2i + d has the residue of digit d of limb i, divided by 2^(bits·folded), with two lanes for each limb.
  const matrix = range(2 * folded).map((row) => {
    const shift = bits * (folded - (row >> 1)) - LOW * (row & 1);
    return layout
      .limbs(layout.centred(invert(1n << BigInt(shift), p)))
      .flatMap((limb) => [lowDigit(limb), (limb - lowDigit(limb)) >> BigInt(LOW)]);
  });
  assertBounds(matrix, bits);
  const table = range(count / 2).flatMap((v) =>
    range(folded).flatMap((i) => range(4).flatMap((lane) => [0, 1].map((d) => matrix[2 * i + d][4 * v + lane]))),
  );
  const masks = { limb: 2 ** bits - 1, round: 2 ** (2 * bits - 33), low: 2 ** LOW - 1, high: -(2 ** 16) };

  /** Limbs 4v to 4v + 3, each from the three parts of columns that overlap it, as pairs of digits. */
  const digits = (v: number): string[] => {
    const halves = (first: number): string =>
      `i32x4.shuffle(u${v}, w${v}, ${range(4).map((lane) => first + 2 * lane)})`;
    const raised = (name: string, by: number): string =>
      `i32x4.shuffle(${v ? `${name}${v - 1}` : 'i32x4.splat(0)'}, ${name}${v}, ${range(4).map((lane) => 4 - by + lane)})`;
    return [
      `const u${v} = v128.load(a, ${32 * v}), w${v} = v128.load(a, ${32 * v + 16});`,
      `const lower${v} = ${halves(0)}, upper${v} = ${halves(1)};`,
      `const middle${v} = v128.or(i32x4.shr_s(i32x4.shl(upper${v}, ${64 - 2 * bits}), ${32 - bits}), i32x4.shr_u(lower${v}, ${bits}));`,
      `const top${v} = i32x4.shr_s(i32x4.add(upper${v}, roundMask), ${2 * bits - 32});`,
      `const x${v} = i32x4.add(i32x4.add(v128.and(lower${v}, limbMask), ${raised('middle', 1)}), ${raised('top', 2)});`,
      `const pairs${v} = v128.or(v128.and(x${v}, lowMask), v128.and(i32x4.shl(x${v}, ${16 - LOW}), highMask));`,
      ...range(4).map(
        (lane) => `const d${4 * v + lane} = i32x4.shuffle(pairs${v}, pairs${v}, ${Array(4).fill(lane)});`,
      ),
    ];
  };

  const dots = (v: number): string[] =>
    range(folded).map((i) => `i32x4.dot_i16x8_s(d${i}, v128.load(FOLDS, ${16 * (folded * v + i)}))`);
  return {
    declarations: [
      `const FOLD_MASKS = ${data(Object.values(masks).flatMap((mask) => Array(4).fill(mask)))};`,
      `const FOLDS = ${data(table, 'i16')};`,
      `const FOLDED = memory.data(${8 * count}, 16);`,
    ],
    code: [
      ...Object.keys(masks).map((name, i) => `const ${name}Mask = v128.load(FOLD_MASKS, ${16 * i});`),
      ...range(folded / 4).flatMap(digits),
      `carry = (load<i64>(a, ${8 * (folded - 1)}) >> ${bits}) + i32x4.extract_lane(top${folded / 4 - 1}, 2);`,
    ],
    pair: (v) => `v128.store(FOLDED, ${dots(v).reduce((sum, dot) => `i32x4.add(${sum}, ${dot})`)}, ${16 * v});`,
    gain: (j) =>
      j < count ? [`<i64>load<i32>(FOLDED, ${8 * j})`, `(<i64>load<i32>(FOLDED, ${8 * j + 4}) << ${LOW})`] : [],
  };
}
