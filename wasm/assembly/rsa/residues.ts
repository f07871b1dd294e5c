// Residues modulo n in Montgomery form, whatever their digits.
//
// A residue is a signed number. With X = 256^(bytes of n) and R the radix to the number of digits, R ≥ 2^HEADROOM·X.
// Operands are below 1.5·X in size and products below 0.55·n, so no step ever subtracts n.
import {
  addIf,
  allocateConstants,
  allocateScratch,
  mul,
  rBits,
  setModulus,
  size,
  square,
  toDigits,
  toWords,
} from './digits';
import { addMasked, SLACK, shiftIn, wordsFor } from './integers';
import { allocate } from './memory';

const HEADROOM = 15;

/** n as an integer, and its length in bytes. */
export let modulus: usize = 0;
export let modulusBytes = 0;
/** The residue of 1. */
export let one: usize = 0;

let rSquared: usize = 0;
let spare: usize = 0;

/** Lays out a modulus of `bytes` bytes: first its constants, from `modulus` up to the address returned. */
export function open(bytes: i32): usize {
  modulusBytes = bytes;
  modulus = allocate(bytes + SLACK);
  allocateConstants(8 * bytes + HEADROOM);
  one = allocate(size);
  rSquared = allocate(size);
  const end = allocate(0);
  allocateScratch();
  spare = allocate(size);
  return end;
}

/** The residue of an integer of any length, by Horner's rule in X. */
export function fromInteger(out: usize, a: usize, bytes: i32): void {
  let at = (max(bytes - 1, 0) / modulusBytes) * modulusBytes;
  toDigits(out, a + at, 8 * (bytes - at));
  mul(out, out, rSquared);
  if (at === 0) return;
  const x = allocate(size + SLACK);
  store<u8>(x + modulusBytes, 1);
  toDigits(spare, x, 8 * modulusBytes + 1);
  mul(x, spare, rSquared);
  while (at > 0) {
    at -= modulusBytes;
    toDigits(spare, a + at, 8 * modulusBytes);
    mul(spare, spare, rSquared);
    mul(out, out, x);
    addIf(out, spare, -1);
  }
}

/** out = a / R. */
function leaveForm(out: usize, a: usize): void {
  memory.fill(spare, 0, size);
  store<i16>(spare, 1);
  mul(out, a, spare);
}

/** The integer in [0, n) that a residue stands for, followed by a zero word. */
export function toInteger(out: usize, a: usize): void {
  leaveForm(spare, a);
  const count = wordsFor(modulusBytes) + 1;
  toWords(out, spare, count);
  addMasked(out, modulus, load<i32>(out + 4 * count - 4) >> 31, count);
}

/** Derives the constants from `modulus`, which is odd, at least 3 and has no leading zero byte. */
export function deriveConstants(): void {
  const scratch = allocate(size);
  toDigits(spare, modulus, 8 * modulusBytes);
  setModulus(spare);

  // Doubling X/256 gives 2R mod n, the residue of 2. Raised to log₂ R it is the residue of R.
  const twice = allocate(modulusBytes + SLACK);
  store<u8>(twice + modulusBytes - 1, 1);
  for (let bit = 8 * modulusBytes - 8; bit <= rBits; bit++) shiftIn(twice, 0, modulus, wordsFor(modulusBytes) + 1);
  toDigits(scratch, twice, 8 * modulusBytes);
  memory.copy(rSquared, scratch, size);
  for (let bit = 30 - clz(rBits); bit >= 0; bit--) {
    square(rSquared, rSquared);
    if ((rBits >> bit) & 1) mul(rSquared, rSquared, scratch);
  }
  leaveForm(one, rSquared);
}
