import { hexToBytes } from '@noble/hashes/utils.js';
import { type Bytes, toHex } from './bytes.js';

/** Reads big-endian bytes. Not constant-time. */
export const toBigInt = (bytes: Uint8Array): bigint => BigInt(`0x0${toHex(bytes)}`);

/** Writes 0 ≤ `value` < 256^`size` big-endian. Not constant-time. */
export const fromBigInt = (value: bigint, size: number): Bytes =>
  hexToBytes(value.toString(16).padStart(2 * size, '0'));
