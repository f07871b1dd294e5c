import { hexToBytes } from '@noble/hashes/utils.js';
import { fromBase64, toBase64 } from './base64.js';
import type { Bytes } from './bytes.js';
import { fail } from './errors.js';
import { decodeHeader, type Header } from './header.js';
import { describe, viewOf } from './input.js';

const SPACE = /[\s\u200b]+/g;
// Bounded, since an open-ended run before `$` takes quadratic time on a text that is full of quotes.
const QUOTES = /^["'`“”‘’]{1,8}|["'`“”‘’]{1,8}$/g;
const LABEL = /^veilsig\.[\w-]{1,32}\.[\w-]{1,32}\./i;

const labelOf = ({ scheme, kind }: Header): string => `veilsig.${scheme}.${kind}.`;

/** Text as it was before a person pasted it: without a byte-order mark, spaces, line breaks or quotes around it. */
export const unwrap = (text: string): string => text.replace(SPACE, '').replace(QUOTES, '');

/**
 * Writes a key, signature or protocol message as one line: `veilsig.<scheme>.<kind>.<base64url>`.
 *
 * @throws `malformed` or `unsupported-version` for bytes with no header, such as a BLS key.
 */
export function toText(value: Uint8Array): string {
  const bytes = viewOf(value) ?? fail('invalid-argument', `toText takes bytes, not ${describe(value)}`);
  return labelOf(decodeHeader(bytes)) + toBase64(bytes);
}

/**
 * Reads the text form as people paste and save it: wrapped, quoted, with or without its label, in either base64
 * alphabet or in hex.
 *
 * @throws `malformed` for other text, or a label that contradicts the value.
 */
export function fromText(text: string): Bytes {
  if (typeof text !== 'string') fail('invalid-argument', `fromText takes a string, not ${describe(text)}`);
  const plain = unwrap(text);
  const label = LABEL.exec(plain)?.[0] ?? '';
  const body = plain.slice(label.length);
  let bytes: Bytes;
  try {
    // The version byte makes hex start with "0" and base64 with "A", so neither is taken for the other.
    bytes = body.startsWith('0') ? hexToBytes(body.replace(/^0x/i, '')) : fromBase64(body);
  } catch {
    fail(
      'malformed',
      'expected the text that toText writes, base64 or hex, but the text is none of them: copy it whole',
    );
  }
  const header = decodeHeader(bytes);
  if (label && label.toLowerCase() !== labelOf(header)) {
    fail('malformed', `the label says "${label}" but the value is "${labelOf(header)}": copy the text again`);
  }
  return bytes;
}

/** The text of a file that was read as bytes, or `undefined` if the bytes do not start as text does. */
export function textIn(bytes: Uint8Array): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  if (bytes.length === 0 || bytes[0] < 9) return undefined;
  const text = new TextDecoder().decode(bytes);
  return /^[\w\s.+/="'`“”‘’\u200b-]+$/.test(text) ? text : undefined;
}

export const bytesOf = (value: unknown, what: string): Uint8Array =>
  viewOf(value) ?? fail('invalid-argument', `the ${what} must be bytes or their text form, not ${describe(value)}`);

/** The bytes of a key or invitation in any form that people keep it in. They may share the caller's memory. */
export function pastedBytes(value: unknown, what: string): Uint8Array {
  if (typeof value === 'string') return fromText(value);
  const bytes = bytesOf(value, what);
  const text = textIn(bytes);
  return text === undefined ? bytes : fromText(text);
}

/** The bytes of a signature or protocol message, which has one text form. They may share the caller's memory. */
export function exactBytes(value: unknown, what: string): Uint8Array {
  if (typeof value !== 'string') return bytesOf(value, what);
  const bytes = fromText(value);
  if (toText(bytes) !== value) {
    fail('malformed', `a ${what} given as a string must be exactly what toText wrote: read other text with fromText`);
  }
  return bytes;
}
