// The short big-endian integers and lengths of other people's formats.
import { bigEndian, concat } from '../core/bytes.js';
import type { Delimited, Sized } from '../core/codec.js';

const unsigned = (size: number): Sized<number> => ({
  size,
  encode: (value) => bigEndian(value, size),
  decode: (bytes) => bytes.reduce((sum, byte) => 256 * sum + byte),
});

export const behind = (length: Sized<number>): Delimited<Uint8Array> => ({
  encode: (value) => concat(length.encode(value.length), value),
  read: (reader) => reader.take(reader.read(length)),
});

export const u8 = unsigned(1);
export const u16 = unsigned(2);
/** Bytes behind their length in two bytes. */
export const lp = behind(u16);
