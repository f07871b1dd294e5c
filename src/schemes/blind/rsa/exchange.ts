// Between this library's blind RSA keys and everyone else's.
import type { Bytes } from '../../../core/bytes.js';
import { choiceOf, type Encoded } from '../../../core/input.js';
import { strict } from '../../../core/known.js';
import { decodeHeader } from '../../../formats/header.js';
import { pastedBytes } from '../../../formats/text.js';
import type { Wire } from '../../../formats/wire.js';
import { fromDer, fromJwk, Restriction, type RsaJwk, type RsaNumbers, toDer, toJwk } from './formats.js';
import type { RsaKeys } from './keys.js';
import { E } from './steps.js';

export const SIZES = [3072, 2048, 4096] as const;

/** RSA keys in the formats of WebCrypto, OpenSSL and other implementations of RFC 9474. */
export interface RsaKeyExchange {
  /**
   * Gives a public key for `spki`, a secret key for `pkcs8`, and either for `pkcs1`. The first two read PKCS #1 as
   * well. DER may come as PEM, base64 or hex. The exponent must be 65537, and the key must serve this variant and
   * nothing else.
   *
   * @throws `wrong-kind` for the other half of the pair, or a certificate.
   */
  importKey(format: 'spki' | 'pkcs8' | 'pkcs1', key: Encoded): Bytes;
  /** The same for a JSON Web Key: a secret key if it has `d`, and otherwise a public key. */
  importKey(format: 'jwk', key: RsaJwk): Bytes;
  /**
   * Writes a public key as `spki` or a secret key as `pkcs8`, in DER that WebCrypto reads. The `-pss` forms carry
   * the RSASSA-PSS identifier, which certificates and Privacy Pass require and WebCrypto refuses. A secret key that was
   * imported with that identifier keeps it in `pkcs8` too.
   */
  exportKey(format: 'spki' | 'spki-pss' | 'pkcs8' | 'pkcs8-pss', key: Encoded): Bytes;
  /** Writes either key as a JSON Web Key that WebCrypto reads. */
  exportKey(format: 'jwk', key: Encoded): RsaJwk;
  /** The public key of a secret key. */
  publicKey(secretKey: Encoded): Bytes;
}

export function rsaKeyExchange(wire: Wire, keys: RsaKeys, saltSize: number) {
  const publicNumbers = (key: unknown): RsaNumbers => ({
    numbers: [keys.readKey(wire.readKey('public-key', key)).n, E],
    restriction: Restriction.none,
  });

  const advice = (size: number): string =>
    SIZES.some((known) => known === size) ? `pass { bits: ${size} }` : 'use 2048, 3072 or 4096';

  function fromNumbers(found: RsaNumbers): Bytes {
    const N = keys.modulusOf(found, advice);
    return found.numbers.length === 2
      ? wire.write('public-key', N.n)
      : wire.write('secret-key', keys.secretOf(found, N));
  }

  function exportKey(format: unknown, key: unknown): Bytes | RsaJwk {
    const chosen = choiceOf(format ?? null, ['spki', 'spki-pss', 'pkcs8', 'pkcs8-pss', 'jwk'], 'the format');
    const secret =
      chosen === 'jwk'
        ? decodeHeader(pastedBytes(key, 'key', 'secret-key')).kind === 'secret-key'
        : chosen.startsWith('pkcs8');
    const found = secret ? keys.numbersOf(keys.readSecret(wire.readKey('secret-key', key))) : publicNumbers(key);
    if (chosen === 'jwk') return toJwk(found.numbers);
    const least = chosen.endsWith('-pss') ? Restriction.pssWithParameters : Restriction.none;
    return toDer({ ...found, restriction: Math.max(found.restriction, least) }, saltSize);
  }

  return strict<RsaKeyExchange>({
    importKey(format: unknown, key: unknown) {
      const chosen = choiceOf(format ?? null, ['spki', 'pkcs8', 'pkcs1', 'jwk'], 'the format');
      if (chosen === 'jwk') return fromNumbers({ numbers: fromJwk(key), restriction: Restriction.none });
      return fromNumbers(fromDer(chosen, key, saltSize));
    },
    exportKey: exportKey as RsaKeyExchange['exportKey'],
    publicKey: (secretKey) =>
      wire.write('public-key', keys.readSecret(wire.readKey('secret-key', secretKey)).factored.N.n),
  });
}
