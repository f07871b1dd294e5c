import { hexToBytes } from '@noble/hashes/utils.js';
import type { Bytes } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { dataCopy } from '../core/input.js';

/** A copy of a value in a standard's format, which has no header and so no text form but hex. */
export function standardBytes(value: unknown, what: string): Bytes {
  if (typeof value !== 'string') return dataCopy(value, what);
  try {
    return hexToBytes(value);
  } catch {
    return fail('malformed', `${what} must be bytes or their hex, but this string is not hex`);
  }
}
