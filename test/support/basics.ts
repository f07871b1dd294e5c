import { createHash } from 'node:crypto';
import { expect } from 'vitest';
import { VeilsigError } from '../../src/entries/index.js';

export const CURVES = ['bls12-381', 'bn254'];
export const BACKENDS = ['wasm', 'js'];

/** Each curve on each backend, as factory options. */
export const CURVE_OPTIONS = CURVES.flatMap((curve) => BACKENDS.map((backend) => ({ curve, backend })));

export const hex = (bytes) => Buffer.from(bytes).toString('hex');
export const unhex = (text) => new Uint8Array(Buffer.from(text.replace(/^0x/, ''), 'hex'));

/** A repeatable generator, for `unsafeRandom` and for test data. */
export function seeded(seed) {
  let calls = 0;
  return (length) =>
    new Uint8Array(createHash('shake256', { outputLength: length }).update(`${seed}/${calls++}`).digest());
}

/** A copy with one bit of one byte changed. */
export function flipped(bytes, at, mask = 1) {
  const copy = new Uint8Array(bytes);
  copy[at] ^= mask;
  return copy;
}

/** The `VeilsigError` that `call` throws or rejects with. Fails the test on success or on any other error. */
export async function errorOf(call) {
  try {
    await call();
  } catch (error) {
    if (error instanceof VeilsigError) return error;
    throw error;
  }
  expect.unreachable('expected a VeilsigError, but the call succeeded');
}

export const codeOf = async (call) => (await errorOf(call)).code;
