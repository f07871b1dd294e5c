// Derives a curve's constants and writes them as AssemblyScript.
import { invert, mod } from '@noble/curves/abstract/modular.js';
import { abs, bitLength, Quadratic, range, signedDigits } from './algebra.js';
import { splittingLattice } from './lattice.js';
import type { Layout } from './layout.js';
import { mapConstants } from './maps.js';
import type { CurveParameters, Element, GroupParameters } from './parameters.js';

export const data = (lanes: (bigint | number)[], type = 'i32'): string =>
  `memory.data<${type}>([${lanes.join(', ')}], 16)`;

export const constants = (type: string, values: Record<string, string | number | bigint | boolean>): string[] =>
  Object.entries(values).map(([name, value]) => `export const ${name}: ${type} = ${value};`);

/** The two's complement of x, lowest word first, as signed lanes. */
const words = (x: bigint, count: number, bits = 32): bigint[] =>
  range(count).map((i) => BigInt.asIntN(32, BigInt.asUintN(bits, x >> BigInt(bits * i))));

/** A `Modulus` of wasm/assembly/field/inverse.ts. The number of steps is the bound of Bernstein and Yang's half-delta variant. */
function modulus(m: bigint): string {
  const bits = bitLength(m);
  const limbs = Math.ceil((bits + 2) / 30);
  const batches = Math.ceil((45907 * bits + 30179) / 19929 / 30);
  return data([Math.ceil(bits / 32), limbs, batches, invert(m, 1n << 30n), ...words(m, limbs, 30)]);
}

/** A `Lattice` of wasm/assembly/curve/split.ts. */
function lattice(q: bigint, lambda: bigint, dimension: number, partWords: number): string {
  const { basis, rounding, bits } = splittingLattice(q, lambda, dimension, 32 * partWords);
  const rows = basis.flatMap((row, j) => [rounding[j], ...row.map((x) => -x)]);
  return data([dimension, bits, ...rows.flatMap((x) => words(x, partWords))]);
}

/** Throws unless the kernel's fixed buffers, and its whole vectors of words, fit the curve. */
function assertSizes({ name, p, q, scalarSize, L }: CurveParameters): void {
  const fieldSize = 4 * Math.ceil(bitLength(p) / 32);
  if (fieldSize > 48) throw new Error(`${name}: p has more than 384 bits`);
  if (scalarSize !== 16 * Math.ceil(bitLength(q) / 128)) throw new Error(`${name}: q does not fit scalarSize`);
  if (L <= fieldSize || L > 2 * fieldSize) throw new Error(`${name}: L must exceed ${fieldSize} by at most as much`);
}

/** The cube root of unity β for which (βx, y) = λ·(x, y). */
function cubeRoot(K: Quadratic, [x, y]: GroupParameters['generator'], lambda: bigint): Element {
  type Point = readonly [Element, Element];
  const minus = (a: Element, b: Element): Element => K.sum(a, K.product(-1n, b));
  const add = ([x1, y1]: Point, [x2, y2]: Point): Point => {
    const slope = x1 === x2 ? K.over(K.product(3n, x1, x1), K.product(2n, y1)) : K.over(minus(y2, y1), minus(x2, x1));
    const x3 = minus(K.product(slope, slope), K.sum(x1, x2));
    return [x3, minus(K.product(slope, minus(x1, x3)), y1)];
  };
  let image: Point = [x, y];
  for (const bit of signedDigits(lambda, 1).slice(1)) image = bit ? add(add(image, image), [x, y]) : add(image, image);
  if (!K.equals(image[1], y)) throw new Error('lambda is not a cube root of unity modulo q');
  return K.over(image[0], x);
}

/** The signed digits of |x| that cost least, if an addition costs as much as `ratio` doublings. */
function cheapestDigits(x: bigint, widths: number[], ratio: number): number[] {
  const cost = (digits: number[]): number =>
    digits.length + ratio * (digits.filter(Boolean).length + Math.max(...digits) / 2);
  return widths.map((width) => signedDigits(abs(x), width)).reduce((a, b) => (cost(b) < cost(a) ? b : a));
}

/** The `Step`s of wasm/assembly/pairing/lines.ts. */
function millerSteps({ family }: CurveParameters, loop: bigint): number[] {
  const steps = cheapestDigits(loop, [1, 2], 1)
    .slice(1)
    .flatMap((digit) => (digit === 0 ? [0] : [0, digit > 0 ? 1 : 2]));
  return family === 'bn' ? [...steps, 3, 4] : steps;
}

export function curveConstants(curve: CurveParameters, layout: Layout): string[] {
  assertSizes(curve);
  const { p, q, a, G1, pairing, scalarSize, L } = curve;
  const K = new Quadratic(p);
  const fieldWords = Math.ceil(bitLength(p) / 32);
  const runsOfOnes = p.toString(2).split(/0+/);
  const scalarWords = scalarSize / 4;
  const scalarRadix = 1n << BigInt(8 * scalarSize);
  /** Words in a part of a split scalar, and in a rounding constant. */
  const partWords = scalarWords + 2;
  const inFp = (...values: bigint[]): string => data(values.flatMap((value) => layout.constant(value)));
  const xi = K.of(pairing?.xi ?? 1n, 1n);
  const twisted = (x: Element): Element => (pairing?.twist === 'M' ? K.over(1n, x) : x);
  /** ξ^(k(p−1)/6): what the Frobenius map multiplies the coefficient of w^k by. */
  const frobenius = range(pairing ? 6 : 0).map((k) => K.power(xi, (BigInt(k) * (p - 1n)) / 6n));

  const groupConstants = (
    group: GroupParameters,
    endomorphism: Element[],
    degree: number,
  ): Record<string, Element[]> => ({
    curveB: [group.b],
    curve3B: [K.product(3n, group.b)],
    generator: [...group.generator, K.of(1n)],
    endomorphism,
    ...mapConstants(K, group, degree),
  });
  const first = groupConstants(G1, pairing ? [cubeRoot(K, G1.generator, mod(pairing.lambda, q))] : [], 1);
  const second =
    pairing && groupConstants({ ...pairing.G2, b: K.over(G1.b, twisted(xi)) }, frobenius.slice(2, 4).map(twisted), 2);
  const address = (values: bigint[] = []): string => (values.length ? inFp(...values) : '0');
  const perGroup = Object.keys(first).flatMap((name) => [
    `const ${name}1: usize = ${address(first[name].map(([c0]) => c0))};`,
    `const ${name}2: usize = ${address(second?.[name].flat())};`,
    `@inline export function ${name}<F>(): F { return changetype<F>(offsetof<F>() == FP_SIZE ? ${name}1 : ${name}2); }`,
  ]);

  // The final exponentiation of BLS12 reads z as plain bits.
  const parameterDigits = pairing ? cheapestDigits(pairing.z, curve.family === 'bls12' ? [1] : [2, 3, 4], 2) : [0];
  const steps = pairing ? millerSteps(curve, pairing.loop) : [0];
  return [
    "import { FP_SIZE } from './limbs';",
    ...constants('bool', {
      HAS_PAIRING: Boolean(pairing),
      A_IS_ZERO: a === 0n,
      M_TWIST: pairing?.twist === 'M',
      PARAMETER_IS_NEGATIVE: (pairing?.z ?? 0n) < 0n,
      CLOSES_NEGATED: curve.family === 'bn' && (pairing?.z ?? 0n) < 0n,
      // Where p leaves no bits for flags, points take SEC 1's format.
      SIGN_IS_PARITY: !pairing || bitLength(p) % 8 === 0,
      ROOT_HAS_RUNS: runsOfOnes.length <= 4 && runsOfOnes[0].length >= 32,
    }),
    ...constants('i32', {
      FIELD_WORDS: fieldWords,
      FIELD_BITS: bitLength(p),
      ORDER_BITS: bitLength(q),
      UNIFORM_BYTES: L,
      SCALAR_WORDS: scalarWords,
      PART_WORDS: partWords,
      XI: xi[0],
      SMALL_3B: G1.b[0] < 100n ? 3n * G1.b[0] : 0,
      ORDER_FACTOR: BigInt.asIntN(32, -invert(q, 1n << 32n)),
      PARAMETER_LENGTH: parameterDigits.length,
      PARAMETER_MULTIPLES: (Math.max(...parameterDigits.map(Math.abs)) + 1) >> 1,
      MILLER_LENGTH: steps.length,
      KERNEL_POINTS_1: first.isogenyKernel.length / 3,
      KERNEL_POINTS_2: (second?.isogenyKernel.length ?? 0) / 3,
    }),
    ...constants('usize', {
      ZERO_AND_ONE: inFp(0n, 0n, 1n, 0n),
      HALF: inFp(invert(2n, p)),
      INTO_MONTGOMERY: inFp(layout.R),
      OUT_OF_MONTGOMERY: inFp(invert(layout.R, p)),
      WORDS_RADIX: inFp(1n << BigInt(32 * fieldWords)),
      MODULUS_WORDS: data(words(p, fieldWords)),
      HALF_MODULUS_WORDS: data(words((p + 1n) / 2n, fieldWords)),
      ROOT_EXPONENT: data(words((p - 3n) / 4n, fieldWords + 2)),
      FIELD_MODULUS: modulus(p),
      ORDER_MODULUS: modulus(q),
      ORDER_WORDS: data(words(q, scalarWords + 2)),
      ORDER_R: data(words(scalarRadix % q, scalarWords)),
      ORDER_R2: data(words(scalarRadix ** 2n % q, scalarWords)),
      LATTICE_1: lattice(q, pairing?.lambda ?? 1n, pairing ? 2 : 1, partWords),
      LATTICE_2: pairing ? lattice(q, p, 4, partWords) : 0,
      FROBENIUS: address(frobenius.flat()),
      PARAMETER_DIGITS: data(parameterDigits, 'i8'),
      MILLER_STEPS: data(steps, 'u8'),
    }),
    ...perGroup,
  ];
}
