// BLS values have no header, so they come as bare bytes or as hex.
import { fromHex } from '../core/bare.js';
import type { Bytes } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { dataView, iterableOf, LIMITS } from '../core/input.js';
import { Digest } from '../core/message.js';
import { bytesOf, textIn, unwrap } from '../core/text.js';

/** A copy of a key, whose hex may also be as people paste it, or in a text file that was read as bytes. */
export function keyBytes(value: unknown, size: number, what: string): Bytes {
  if (typeof value === 'string') return fromHex(unwrap(value), what);
  const bytes = bytesOf(value, what);
  const text = bytes.length >= 2 * size ? textIn(bytes) : undefined;
  return text === undefined ? new Uint8Array(bytes) : fromHex(unwrap(text), what);
}

/** The bytes of a message, which may share the caller's memory. */
export function messageView(message: unknown): Uint8Array {
  if (message instanceof Digest) {
    fail('invalid-argument', 'BLS signs the message itself, not a digest: use signStream or checkStream for a file');
  }
  return dataView(message, 'the message');
}

/** Maps a list as it is read, since an iterator may reuse its buffers. */
export function each<T, Out>(list: Iterable<T>, what: string, map: (item: T, i: number) => Out): Out[] {
  const refuse = (): never => fail('too-large', `${what} are more than ${LIMITS.listEntries}, which is the limit`);
  if (Array.isArray(list) && list.length > LIMITS.listEntries) refuse();
  return Array.from(iterableOf(list, what), (item, i) => (i < LIMITS.listEntries ? map(item, i) : refuse()));
}
