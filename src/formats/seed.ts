// The secret bytes that a key is derived from, as bytes or hex.
import type { Bytes } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { headerlessBytes, hexIn } from './headerless.js';
import { isTextFile, mishapOf, pastedOf, textOf } from './pasted.js';

export const LEAST_SEED_SIZE = 32;

/** Lines of text with 16 bytes or more in hex, such as `SEED=…` or what `openssl rand -hex 16` prints. */
const HEX_AMONG_LINES = /^(?=[\s!-~]*$)(?=.*\n).*?(?:[0-9a-f]{2}:?){16}/is;

/** Any bytes are a seed, so a file of hex could mean two keys. It is refused, and a string says which. */
function expectRawSeed(bytes: Uint8Array): void {
  const mishap = isTextFile(bytes) && mishapOf(bytes);
  if (mishap) fail('malformed', `the seed ${mishap}`);
  const whole = isTextFile(bytes) && (hexIn(bytes, 'seed')?.length ?? 0) >= LEAST_SEED_SIZE;
  if (!whole && !HEX_AMONG_LINES.test(textOf(bytes))) return;
  const advice = 'pass the hex alone as a string. For the key that these very bytes give, pass their own hex';
  fail('invalid-argument', `the seed is hex text that was read as bytes, which would give another key: ${advice}`);
}

/** A copy of a seed. */
export function seedOf(value: unknown): Bytes {
  const pasted = pastedOf(value, 'seed');
  if (typeof pasted !== 'string') expectRawSeed(pasted);
  const seed = typeof pasted === 'string' ? headerlessBytes(pasted, 'seed') : new Uint8Array(pasted);
  if (seed.length >= LEAST_SEED_SIZE) return seed;
  const least = `at least ${LEAST_SEED_SIZE} secret bytes`;
  return fail('invalid-argument', `the seed must have ${least}, but has ${seed.length}`);
}
