// Values in a standard's own format have no header, so they come as bare bytes or as hex.
import { hexToBytes } from '@noble/hashes/utils.js';
import type { Bytes } from './bytes.js';
import { fail } from './errors.js';
import { bytesOf } from './text.js';

export function fromHex(text: string, what: string): Bytes {
  try {
    return hexToBytes(text.replace(/^0x/i, ''));
  } catch {
    return fail('malformed', `the ${what}, given as text, must be hex, with or without 0x: copy it whole`);
  }
}

/** A copy of a signature, proof or seed. */
export const bareBytes = (value: unknown, what: string): Bytes =>
  typeof value === 'string' ? fromHex(value, what) : new Uint8Array(bytesOf(value, what));
