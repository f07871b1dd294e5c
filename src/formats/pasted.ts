// The one reader of values that people paste and save. It looks at the length first, and names what went wrong on the way.
import { hexToBytes } from '@noble/hashes/utils.js';
import { fromBase64 } from '../core/base64.js';
import { type Bytes, join, textDecoder } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { describe, LIMITS, STRINGIFIED, viewOf } from '../core/input.js';

/** A string, or bytes, which may be those of a text file. */
export type Pasted = string | Uint8Array;

/** Text is read in pieces of this length, so that a long one leaves nothing long on the heap. */
const PIECE = 1 << 16;
/** Enough of the start to hold quotes, a label and a header, or to tell what else it is. */
const HEAD = 256;
/** The hex of the shortest value, which has 32 bytes. */
const SHORTEST_FILE = 64;

const SPACE = /[\s\u200b]+/g;
// Bounded, since an open-ended run before `$` takes quadratic time on a text that is full of quotes.
const OPENING = /^["'`“”‘’]{0,8}(veilsig\.[\w-]{1,32}\.[\w-]{1,32}\.)?/i;
const CLOSING = /["'`“”‘’]{1,8}$/;

export const tooLarge = (what: string): never =>
  fail('too-large', `the ${what} is longer than ${LIMITS.pasted} bytes or characters, which is the limit`);

/** A string or a view of bytes. Above the limit it is refused unread, unless it `mayBeLong`. */
export function pastedOf(value: unknown, what: string, mayBeLong = false): Pasted {
  const pasted = typeof value === 'string' ? value : viewOf(value);
  if (pasted === undefined) {
    fail('invalid-argument', `the ${what} must be bytes or their text form, not ${describe(value)}`);
  }
  return pasted.length > LIMITS.pasted && !mayBeLong ? tooLarge(what) : pasted;
}

const encodingOf = (bytes: Uint8Array): string | undefined =>
  ({ 65534: 'utf-16le', 65279: 'utf-16be' })[bytes[0] * 256 + bytes[1]];

/** Whether bytes start as a text file does: with a byte-order mark, or with no control character but NUL. */
export function isText(bytes: Uint8Array): boolean {
  let controls = 0;
  for (let i = 0; i < 64 && i < bytes.length; i++) controls |= +(bytes[i] < 32) & (0xffffc1fe >>> bytes[i]);
  return controls ? bytes[0] > 0xfd && encodingOf(bytes) !== undefined : bytes.length > 0;
}

/** The text, up to `end`. */
export const textOf = (pasted: Pasted, end?: number): string =>
  typeof pasted === 'string' ? pasted.slice(0, end) : textDecoder(encodingOf(pasted)).decode(pasted.subarray(0, end));

/** What has happened to a text that cannot be read, if its start shows that. */
export function mishapOf(pasted: Pasted): string | undefined {
  const head = textOf(pasted, HEAD);
  if (/^["'\s]*(\{[\s\\"]+(0|type)[\\"]+:\s*[\d\\"]|\[?(\s*\d+,){4})/.test(head)) return `is ${STRINGIFIED}`;
  // biome-ignore lint/suspicious/noControlCharactersInRegex: UTF-16 that was decoded as UTF-8 is full of them
  if (/([ -~]\x00){8}/.test(head)) return 'is UTF-16, as PowerShell saves text: save the file as UTF-8';
  return undefined;
}

/** Whether bytes are a text file. All of them must be, since random bytes may start as anything. */
export function isTextFile(bytes: Uint8Array): boolean {
  if (bytes.length < SHORTEST_FILE || !isText(bytes)) return false;
  const text = textOf(bytes);
  return !/[^\s!-~“”‘’\u200b]/.test(mishapOf(bytes) ? text.replaceAll('\0', '') : text);
}

/** Refuses text for its mishap, or else for `reason`. */
export function refuseText(pasted: Pasted, what: string, reason: string): never {
  const wide = typeof pasted !== 'string' && encodingOf(pasted) ? ', a UTF-16 file such as PowerShell saves,' : '';
  return fail('malformed', `the ${what}${wide} ${mishapOf(pasted) ?? reason}`);
}

/**
 * Decodes hex, if the digits match `hexStart`, or else base64, whatever spaces, line breaks and quotes came with them.
 * Gives `undefined` for other text. Above the limit, it reads on only if `isLong` accepts the first bytes.
 */
export function readDigits(
  pasted: Pasted,
  what: string,
  hexStart: RegExp,
  isLong?: (start: Uint8Array) => boolean,
): { bytes: Bytes; label?: string } | undefined {
  const decoder = typeof pasted === 'string' ? undefined : textDecoder(encodingOf(pasted));
  const parts: Bytes[] = [];
  let [held, size, hex] = ['', 0, false];
  let label: string | undefined;
  for (let at = 0, last = false; !last; at += PIECE) {
    // Even spaced hex in UTF-16 takes only six bytes for one.
    if (at > LIMITS.pasted + 8 * size) tooLarge(what);
    last = at + PIECE >= pasted.length;
    const piece = pasted.slice(at, at + PIECE);
    held += (decoder?.decode(piece as Uint8Array, { stream: !last }) ?? (piece as string)).replace(SPACE, '');
    if (!last && held.length < HEAD) continue;
    if (size === 0) {
      const opening = OPENING.exec(held) as RegExpExecArray;
      [label, held] = [opening[1], held.slice(opening[0].length)];
      hex = hexStart.test(held);
      if (hex) held = held.replace(/^0x/i, '');
    }
    // Padding and closing quotes wait for the last piece.
    const digits = last ? held.replace(CLOSING, '') : held.slice(0, (held.length - 16) & ~3);
    held = held.slice(digits.length);
    let part: Bytes | undefined;
    try {
      if (last || !digits.endsWith('=')) part = hex ? hexToBytes(digits) : fromBase64(digits);
    } catch {}
    if (size === 0 && pasted.length > LIMITS.pasted && !(part && isLong?.(part))) tooLarge(what);
    if (!part) return undefined;
    parts.push(part);
    size += part.length;
  }
  return { bytes: parts.length > 1 ? join(parts) : parts[0], label };
}
