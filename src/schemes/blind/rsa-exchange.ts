// Between this library's blind RSA keys and everyone else's.
import type { Bytes } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { decodeHeader } from '../../core/header.js';
import { choiceOf, type Encoded } from '../../core/input.js';
import { pastedBytes } from '../../core/text.js';
import type { Wire } from '../../core/wire.js';
import type { Arithmetic, Int } from '../../math/rsa/arithmetic.js';
import { invertOdd } from '../../math/rsa/factored.js';
import { bitLength, compare, ONE, trim, ZERO } from '../../math/rsa/integers.js';
import { fromJwk, fromPkcs8, fromSpki, type RsaJwk, toJwk, toPkcs8, toSpki } from './rsa-formats.js';
import type { RsaKeys } from './rsa-keys.js';
import { E } from './rsa-steps.js';

export const SIZES = [3072, 2048, 4096] as const;

/** RSA keys in the formats of WebCrypto, OpenSSL and other implementations of RFC 9474. */
export interface RsaKeyExchange {
  /**
   * Gives a public key for `spki`, and a secret key for `pkcs8`. DER may come as PEM, base64 or hex. The exponent must
   * be 65537, and the key must serve this variant and nothing else.
   */
  importKey(format: 'spki' | 'pkcs8', key: Encoded): Bytes;
  /** The same for a JSON Web Key: a secret key if it has `d`, and otherwise a public key. */
  importKey(format: 'jwk', key: RsaJwk): Bytes;
  /**
   * Writes a public key as `spki` or a secret key as `pkcs8`, in DER that WebCrypto reads. `spki-pss` carries the
   * RSASSA-PSS identifier that certificates and Privacy Pass require.
   */
  exportKey(format: 'spki' | 'spki-pss' | 'pkcs8', key: Encoded): Bytes;
  /** Writes either key as a JSON Web Key that WebCrypto reads. */
  exportKey(format: 'jwk', key: Encoded): RsaJwk;
  /** The public key of a secret key. */
  publicKey(secretKey: Encoded): Bytes;
}

export function rsaKeyExchange(
  Z: Arithmetic,
  wire: Wire,
  keys: RsaKeys,
  bits: number,
  saltSize: number,
): RsaKeyExchange {
  const publicNumbers = (key: unknown): Int[] => [keys.readKey(wire.readKey('public-key', key)).n, E];

  function secretNumbers(key: unknown): Int[] {
    const { p, q, factored } = keys.readSecret(wire.readKey('secret-key', key));
    const [dP, dQ] = factored.exponents(E);
    const less = (prime: Int): Int => Z.mulSub(prime, ONE, ONE, prime.length);
    // `exponents` has shown that e is invertible.
    const d = invertOdd(Z, E, Z.mulAdd(ZERO, less(p), less(q), bits / 8)) as Int;
    return [factored.N.n, E, d, p, q, dP, dQ, factored.qInverse];
  }

  function fromNumbers(numbers: Int[]): Bytes {
    const [n, e, , p, q] = numbers.map(trim);
    if (compare(e, E) !== 0) fail('invalid-argument', 'the public exponent of the key must be 65537');
    const size = bitLength(n);
    if (size !== bits) {
      const advice = SIZES.some((known) => known === size) ? `pass { bits: ${size} }` : 'use 2048, 3072 or 4096';
      fail('wrong-suite', `this key has ${size} bits, not ${bits}: ${advice}`);
    }
    const N = keys.readKey(n);
    if (!p) return wire.write('public-key', N.n);
    const fields = keys.writeSecret(p, q);
    const { factored } = keys.readSecret(fields);
    if (compare(factored.N.n, n) !== 0 || !Z.modulus(p).millerRabin() || !Z.modulus(q).millerRabin()) {
      fail('malformed', "the key's p and q are not the two primes of its modulus");
    }
    factored.exponents(E);
    return wire.write('secret-key', fields);
  }

  function exportKey(format: unknown, key: unknown): Bytes | RsaJwk {
    const chosen = choiceOf(format ?? null, ['spki', 'spki-pss', 'pkcs8', 'jwk'], 'the format');
    if (chosen === 'pkcs8') return toPkcs8(secretNumbers(key));
    if (chosen !== 'jwk') return toSpki(publicNumbers(key), chosen === 'spki-pss' ? saltSize : undefined);
    return toJwk(decodeHeader(pastedBytes(key, 'key')).kind === 'secret-key' ? secretNumbers(key) : publicNumbers(key));
  }

  return {
    importKey(format: unknown, key: unknown) {
      const read = { spki: fromSpki, pkcs8: fromPkcs8, jwk: fromJwk };
      return fromNumbers(read[choiceOf(format ?? null, ['spki', 'pkcs8', 'jwk'], 'the format')](key, saltSize));
    },
    exportKey: exportKey as RsaKeyExchange['exportKey'],
    publicKey: (secretKey) =>
      wire.write('public-key', keys.readSecret(wire.readKey('secret-key', secretKey)).factored.N.n),
  };
}
