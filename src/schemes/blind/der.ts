// As much DER as RSA keys need.
import { type Bytes, bigEndian, concat, join } from '../../core/bytes.js';
import { Reader } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import { trim } from '../../math/rsa/integers.js';

export const INTEGER = 0x02;
export const BIT_STRING = 0x03;
export const OCTET_STRING = 0x04;
export const SEQUENCE = 0x30;

export function element(tag: number, ...parts: Uint8Array[]): Bytes {
  const content = join(parts);
  const digits = trim(bigEndian(content.length, 4));
  const length = content.length < 0x80 ? [content.length] : [0x80 + digits.length, ...digits];
  return concat(Uint8Array.of(tag, ...length), content);
}

export function integer(value: Uint8Array): Bytes {
  const digits = trim(value);
  return element(INTEGER, new Uint8Array(digits[0] < 0x80 ? 0 : 1), digits);
}

/** The contents of the elements that `bytes` starts with, one for each tag. With `more`, others may follow. */
export function contents(bytes: Uint8Array, tags: readonly number[], more = false): Uint8Array[] {
  const refuse = (): never => fail('malformed', 'the key is not the DER of this format: is it PKCS #1, or encrypted?');
  const reader = new Reader(bytes);
  const found = tags.map((tag) => {
    const [actual, first] = reader.take(2);
    if (actual !== tag || first === 0x80 || first > 0x82) refuse();
    return reader.take(first < 0x80 ? first : reader.take(first - 0x80).reduce((sum, byte) => 256 * sum + byte));
  });
  return more || reader.at === bytes.length ? found : refuse();
}

/** The `count` unsigned integers of a sequence. */
export function integers(bytes: Uint8Array, count: number): Uint8Array[] {
  const found = contents(contents(bytes, [SEQUENCE])[0], new Array(count).fill(INTEGER));
  return found.every((value) => value[0] < 0x80)
    ? found
    : fail('malformed', 'the key holds a negative or empty number');
}
