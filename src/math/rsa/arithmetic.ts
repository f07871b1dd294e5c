// The one interface between schemes and big-integer arithmetic. Both backends implement it, with the same bytes.
//
// Methods take secrets unless their name says `Vartime`; on the wasm backend their time then depends on lengths alone.
// Results are never written to again, and inside `scoped` (scratch.ts) they last until it returns.
import type { Bytes } from '../../core/bytes.js';
import type { Engine } from '../../core/options.js';

/** An unsigned big-endian integer of at most `MOST_INT_BYTES`. Its length is public and may include leading zeros. */
export type Int = Uint8Array;

export const MOST_INT_BYTES = 2048;
export const MOST_MODULUS_BYTES = 512;
export const MOST_TERMS = 6;

/** A comb cuts an exponent into blocks of `TEETH` rows of `COLUMNS` bits, and has 2^TEETH entries for each block. */
export const TEETH = 6;
export const COLUMNS = 64;
export const BLOCK_BYTES = 48;

/** A base that is raised often. It belongs to the modulus that made it, and outlasts `scoped`. */
export interface FixedBase {
  readonly value: Int;
  /** The memory that its comb takes now. */
  readonly tableBytes: number;
}

export type Power = readonly [base: Int | FixedBase, exponent: Int];

/** Arithmetic modulo an odd n ≥ 3. Arguments may exceed n. Results are below n and have `size` bytes. */
export interface Modulus {
  /** Without leading zeros. */
  readonly n: Int;
  readonly size: number;
  reduce(a: Int): Bytes;
  mul(a: Int, b: Int): Bytes;
  /** 1/a, or `undefined` if a and n have a common factor. */
  inv(a: Int): Bytes | undefined;
  /** gcd(a, n), which is n itself for a multiple of n. */
  gcd(a: Int): Bytes;
  /** The Jacobi symbol (a | n): 1, −1 or 0. */
  jacobiVartime(a: Int): number;
  /** Π baseᵢ^exponentᵢ over at most `MOST_TERMS` terms, with shared squarings. */
  powers(terms: readonly Power[]): Bytes;
  /** `powers` for public exponents. The bases may be secret. */
  powersVartime(terms: readonly Power[]): Bytes;
  /** After `plainUses` uses (two by default) the base gets a comb, which grows with the longest exponent. */
  fixed(base: Int, plainUses?: number): FixedBase;
  /** One round of Miller-Rabin on n, to `base` or else to 2. Its time shows how often 2 divides n − 1. */
  millerRabin(base?: Int): boolean;
}

export interface Arithmetic extends Engine {
  /** Takes an odd n ≥ 3 of at most `MOST_MODULUS_BYTES`, which may be secret. The result outlasts `scoped`. */
  modulus(n: Int): Modulus;
  /** (r + c·w) mod 256^size: the response of a Schnorr proof. */
  mulAdd(r: Int, c: Int, w: Int, size: number): Bytes;
  /** (r − c·w) mod 256^size. */
  mulSub(r: Int, c: Int, w: Int, size: number): Bytes;
  /** ⌊a / b⌋ in as many bytes as a has, and a mod b in as many as b has, for b > 0. */
  divide(a: Int, b: Int): [quotient: Bytes, remainder: Bytes];
  /** a mod each of at most 4,096 divisors from 1 to 2^24, for a sieve. */
  residuesVartime(a: Int, divisors: Uint32Array): Uint32Array;
}
