// The RSA-group kernel. The binding copies operands onto the stack, calls one of these, copies the result and wipes.
// Integers cross in little-endian order, with SLACK zero bytes after them. Routines modulo n follow `open`.

import { addIf, mul, size, square } from './digits';
import { equalsWord, gcd as gcdOfReduced, jacobiVartime as jacobiOfReduced } from './gcd';
import { addMasked, bitsAt, negateMasked, SLACK, wordsFor } from './integers';
import { allocate } from './memory';
import { plainTerm, product } from './powers';
import { fromInteger, modulus, modulusBytes, one, toInteger } from './residues';

export { divide, mulAdd, residuesVartime, reverse } from './integers';
export { allocate, wipe } from './memory';
export { combBlock, combTerm, plainTerm, plainTermVartime, product, productVartime } from './powers';
export { deriveConstants, open } from './residues';

export function residueSize(): i32 {
  return size;
}

export function residueOf(a: usize, bytes: i32): usize {
  const out = allocate(size);
  fromInteger(out, a, bytes);
  return out;
}

export function integerOf(residue: usize): usize {
  const out = allocate(modulusBytes + SLACK);
  toInteger(out, residue);
  return out;
}

/** a·b, into a. */
export function times(a: usize, b: usize): usize {
  mul(a, a, b);
  return a;
}

export function gcd(residue: usize): usize {
  return gcdOfReduced(integerOf(residue), 0);
}

/** The inverse as an integer, or the address 0 if there is none. */
export function invert(residue: usize): usize {
  const inverse = allocate(modulusBytes + SLACK);
  return equalsWord(gcdOfReduced(integerOf(residue), inverse), 1, wordsFor(modulusBytes)) ? inverse : 0;
}

export function jacobiVartime(residue: usize): i32 {
  return jacobiOfReduced(integerOf(residue));
}

/** 2^(n >> from): a product by the base is a doubling, so there are only squarings. */
function powerOfTwo(from: i32): usize {
  const x = allocate(size);
  memory.copy(x, one, size);
  for (let at = 8 * modulusBytes - 1; at >= from; at--) {
    square(x, x);
    addIf(x, x, -bitsAt(modulus, at, 1));
  }
  return x;
}

/** base^(n >> from). */
function powerOf(base: usize, bytes: i32, from: i32): usize {
  const exponent = allocate(modulusBytes + SLACK);
  for (let at = from, i = 0; at < 8 * modulusBytes; at += 8) store<u8>(exponent + i++, bitsAt(modulus, at, 8));
  return product(plainTerm(0, base, bytes, exponent, modulusBytes));
}

/** One round on n, to base 2 if `base` is the address 0. The time shows how often 2 divides n − 1, and no more. */
export function millerRabin(base: usize, bytes: i32): bool {
  const words = wordsFor(modulusBytes) + 1;
  let twos = 1;
  while (!bitsAt(modulus, twos, 1)) twos++;
  const x = base ? powerOf(base, bytes, twos) : powerOfTwo(twos);
  const value = integerOf(x);
  let passed = <i32>equalsWord(value, 1, words);
  for (; twos > 0; twos--) {
    negateMasked(value, ~0, words);
    addMasked(value, modulus, ~0, words);
    passed |= <i32>equalsWord(value, 1, words);
    square(x, x);
    toInteger(value, x);
  }
  return passed !== 0;
}
