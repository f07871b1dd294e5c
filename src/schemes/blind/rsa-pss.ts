// EMSA-PSS of RFC 8017 with SHA-384 and MGF1, for a modulus of exactly 8·size bits.
import { sha384 } from '@noble/hashes/sha2.js';
import { type Bytes, bigEndian, concat, equalBytes } from '../../core/bytes.js';

const HASH_SIZE = 48;

/** XORs MGF1(seed) into `data`. */
function mask(data: Bytes, seed: Uint8Array): Bytes {
  for (let at = 0; at < data.length; at += HASH_SIZE) {
    const block = sha384(concat(seed, bigEndian(at / HASH_SIZE, 4)));
    for (let i = 0; i < HASH_SIZE && at + i < data.length; i++) data[at + i] ^= block[i];
  }
  return data;
}

/** The message is `parts`, joined. */
function saltedHash(parts: Uint8Array[], salt: Uint8Array): Uint8Array {
  const hasher = sha384.create();
  for (const part of parts) hasher.update(part);
  return sha384(concat(new Uint8Array(8), hasher.digest(), salt));
}

const padded = (salt: Uint8Array, size: number): Bytes =>
  concat(new Uint8Array(size - HASH_SIZE - salt.length - 2), Uint8Array.of(1), salt);

export function pssEncode(parts: Uint8Array[], salt: Uint8Array, size: number): Bytes {
  const h = saltedHash(parts, salt);
  const db = mask(padded(salt, size), h);
  db[0] &= 0x7f;
  return concat(db, h, Uint8Array.of(0xbc));
}

export function pssVerify(parts: Uint8Array[], encoded: Uint8Array, saltSize: number): boolean {
  const h = encoded.subarray(-HASH_SIZE - 1, -1);
  const db = mask(encoded.slice(0, -HASH_SIZE - 1), h);
  db[0] &= 0x7f;
  const salt = db.subarray(db.length - saltSize);
  const framed = encoded[0] < 0x80 && encoded[encoded.length - 1] === 0xbc;
  return framed && equalBytes(db, padded(salt, encoded.length)) && equalBytes(h, saltedHash(parts, salt));
}
