import { type Bytes, concat, utf8 } from '../core/bytes.js';
import { fail } from '../core/errors.js';

/** RFC 9380's `expand_message`, for one domain separation tag and one length of output. */
export interface Expander {
  /** Expands `prefix ‖ message`. */
  expand(message: Uint8Array, prefix?: Uint8Array): Bytes;
  /** Expands `prefixed(items)`, possibly into a `temporary`. */
  expandItems(items: readonly Uint8Array[]): Bytes;
}

/** One form of it, such as XMD with SHA-256. It refuses an empty tag, and shortens one of over 255 bytes. */
export type ExpanderForm = new (dst: Uint8Array, length: number) => Expander;

/** What ends every block of XMD: a spare byte for the block's number, then the tag and its length. */
export function numberedTag(dst: Uint8Array, hash: (bytes: Uint8Array) => Uint8Array): Bytes {
  if (dst.length === 0) fail('invalid-argument', 'the domain separation tag is empty: name your application in it');
  const tag = dst.length > 255 ? hash(concat(utf8('H2C-OVERSIZE-DST-'), dst)) : dst;
  return concat(Uint8Array.of(0), tag, Uint8Array.of(tag.length));
}
