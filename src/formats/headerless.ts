// Values in a standard's own format have no header, so they come as their bytes or as hex.
import type { Bytes } from '../core/bytes.js';
import { isTextFile, type Pasted, pastedOf, readDigits, refuseText } from './pasted.js';

/** The bytes of hex as people paste it, or `undefined` for other text. */
export function hexIn(pasted: Pasted, what: string): Bytes | undefined {
  const read = readDigits(pasted, what, /^/);
  return read?.label ? undefined : read?.bytes;
}

/** A copy of a key, signature or proof, whose hex may be as people paste it, or in a file that was read as bytes. */
export function headerlessBytes(value: unknown, what: string): Bytes {
  const pasted = pastedOf(value, what);
  if (typeof pasted !== 'string' && !isTextFile(pasted)) return new Uint8Array(pasted);
  const reason = 'is text, so it must be hex, with or without 0x: copy it whole';
  return hexIn(pasted, what) ?? refuseText(pasted, what, reason);
}
