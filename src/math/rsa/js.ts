// The fallback: the kernel's windows, combs and shared squarings on BigInt. Nothing here runs in constant time.
import { fromBigInt, toBigInt } from '../../core/bigint.js';
import type { Bytes } from '../../core/bytes.js';
import {
  type Arithmetic,
  BLOCK_BYTES,
  COLUMNS,
  type FixedBase,
  type Int,
  type Modulus,
  type Power,
  TEETH,
} from './arithmetic.js';
import { bitAt, modulusCopy, TWO } from './integers.js';

const ENTRIES = 1 << TEETH;

/** For each bit position, what to multiply by after the squaring for that position. */
type Schedule = bigint[][];

function plan(schedule: Schedule, position: number, factor: bigint): void {
  schedule[position] ??= [];
  schedule[position].push(factor);
}

/** Sliding windows over the odd powers of the base. */
function planWindows(schedule: Schedule, base: bigint, exponent: Int, n: bigint): void {
  const bits = 8 * exponent.length;
  const width = bits <= 24 ? 1 : bits <= 256 ? 4 : bits <= 1024 ? 5 : 6;
  const odd = [base];
  const square = width > 1 ? (base * base) % n : 0n;
  for (let i = 1; i < 1 << (width - 1); i++) odd.push((odd[i - 1] * square) % n);
  for (let at = 0; at < bits; at++) {
    if (!bitAt(exponent, at)) continue;
    let index = 0;
    for (let i = width - 1; i > 0; i--) index = 2 * index + bitAt(exponent, at + i);
    plan(schedule, at, odd[index]);
    at += width - 1;
  }
}

class Comb implements FixedBase {
  readonly #entries: bigint[] = [];

  constructor(
    readonly value: Int,
    public plainUses: number,
  ) {}

  get tableBytes(): number {
    return this.#entries.length * this.value.length;
  }

  plan(schedule: Schedule, exponent: Int, n: bigint): void {
    for (let block = 0; block * BLOCK_BYTES < exponent.length; block++) {
      if (this.#entries.length === block * ENTRIES) this.#grow(n);
      for (let column = 0; column < COLUMNS; column++) {
        let index = 0;
        for (let t = 0; t < TEETH; t++) index |= bitAt(exponent, (block * TEETH + t) * COLUMNS + column) << t;
        if (index) plan(schedule, column, this.#entries[block * ENTRIES + index]);
      }
    }
  }

  #grow(n: bigint): void {
    const entries = this.#entries;
    const start = entries.length;
    let tooth = start ? entries[start - ENTRIES / 2] : toBigInt(this.value);
    entries.push(1n);
    for (let t = 0; t < TEETH; t++) {
      if (start + t > 0) for (let i = 0; i < COLUMNS; i++) tooth = (tooth * tooth) % n;
      for (let i = 0; i < 1 << t; i++) entries.push((entries[start + i] * tooth) % n);
    }
  }
}

function product(terms: readonly Power[], n: bigint): bigint {
  const schedule: Schedule = [];
  for (const [base, exponent] of terms) {
    if (base instanceof Comb && base.plainUses-- <= 0) base.plan(schedule, exponent, n);
    else planWindows(schedule, toBigInt('value' in base ? base.value : base) % n, exponent, n);
  }
  let result = 1n;
  for (let at = schedule.length - 1; at >= 0; at--) {
    result = (result * result) % n;
    if (schedule[at]) for (const factor of schedule[at]) result = (result * factor) % n;
  }
  return result;
}

/** gcd(a, n), and a u with u·a ≡ gcd (mod n). */
function euclid(a: bigint, n: bigint): [gcd: bigint, u: bigint] {
  let [r, nextR, u, nextU] = [n, a % n, 0n, 1n];
  while (nextR) {
    const quotient = r / nextR;
    [r, nextR, u, nextU] = [nextR, r - quotient * nextR, nextU, u - quotient * nextU];
  }
  return [r, u < 0n ? u + n : u];
}

function jacobi(top: bigint, bottom: bigint): number {
  let [a, n, symbol] = [top % bottom, bottom, 1];
  while (a) {
    const low = Number(n & 7n);
    for (; !(a & 1n); a >>= 1n) if (low === 3 || low === 5) symbol = -symbol;
    if (low & 2 && a & 2n) symbol = -symbol;
    [a, n] = [n % a, a];
  }
  return n === 1n ? symbol : 0;
}

function modulus(given: Int): Modulus {
  const bytes = modulusCopy(given);
  const size = bytes.length;
  const n = toBigInt(bytes);
  const reduced = (value: bigint): Bytes => fromBigInt(value % n, size);
  const powers = (terms: readonly Power[]): Bytes => reduced(product(terms, n));
  return {
    n: bytes,
    size,
    reduce: (a) => reduced(toBigInt(a)),
    mul: (a, b) => reduced(toBigInt(a) * toBigInt(b)),
    inv(a) {
      const [gcd, u] = euclid(toBigInt(a), n);
      return gcd === 1n ? reduced(u) : undefined;
    },
    gcd: (a) => fromBigInt(euclid(toBigInt(a), n)[0], size),
    jacobiVartime: (a) => jacobi(toBigInt(a), n),
    powers,
    powersVartime: powers,
    fixed: (base, plainUses = 2) => new Comb(reduced(toBigInt(base)), plainUses),
    millerRabin(base = TWO) {
      let [odd, twos] = [n - 1n, 0];
      for (; !(odd & 1n); odd >>= 1n) twos++;
      let x = product([[base, fromBigInt(odd, size)]], n);
      if (x === 1n) return true;
      for (; twos > 1 && x !== n - 1n; twos--) x = (x * x) % n;
      return x === n - 1n;
    },
  };
}

const wrapped = (value: bigint, size: number): Bytes => fromBigInt(BigInt.asUintN(8 * size, value), size);

export const create = (): Arithmetic => ({
  backend: 'js',
  kernel: 'bigint',
  modulus,
  mulAdd: (r, c, w, size) => wrapped(toBigInt(r) + toBigInt(c) * toBigInt(w), size),
  mulSub: (r, c, w, size) => wrapped(toBigInt(r) - toBigInt(c) * toBigInt(w), size),
  divide(a, b) {
    const [x, y] = [toBigInt(a), toBigInt(b)];
    return [fromBigInt(x / y, a.length), fromBigInt(x % y, b.length)];
  },
  residuesVartime(a, divisors) {
    const x = toBigInt(a);
    return divisors.map((divisor) => Number(x % BigInt(divisor)));
  },
});
