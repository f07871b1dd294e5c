// RSA keys as others write them: SPKI (RFC 5280), PKCS #8 (RFC 5208), PKCS #1 (RFC 8017) and JWK (RFC 7518), to and
// from their numbers.
import { hexToBytes } from '@noble/hashes/utils.js';
import { fromBase64, toBase64 } from '../../../core/base64.js';
import { type Bytes, EMPTY, equalBytes, join } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { objectOf } from '../../../core/input.js';
import { pastedOf } from '../../../formats/pasted.js';
import type { Int } from '../../../math/rsa/arithmetic.js';
import { trim, ZERO } from '../../../math/rsa/integers.js';
import { BIT_STRING, element, INTEGER, integer, integers, OCTET_STRING, SEQUENCE, sequence } from './der.js';
import { derOf, encrypted } from './pem.js';

/** By their JWK names, in PKCS #1's order. A public key has the first two. */
const NAMES = ['n', 'e', 'd', 'p', 'q', 'dp', 'dq', 'qi'] as const;

/** An RSA key as a JSON Web Key, with numbers in base64url. A public one has `n` and `e`, and a secret one all. */
export interface RsaJwk extends Partial<Record<(typeof NAMES)[number], string>> {
  /** `RSA`. */
  kty?: string;
  /** `PS384`, if present. */
  alg?: string;
}

const RSA_ENCRYPTION = '06092a864886f70d0101010500';
const RSASSA_PSS = '06092a864886f70d01010a';
const MGF1 = '06092a864886f70d010108';
const SHA_384 = '0609608648016503040202';
const NULL = '0500';

/** RSASSA-PSS with its parameters (RFC 4055). Some writers put a NULL after the hash, and some do not. */
function pssAlgorithm(saltSize: number, afterHash = ''): Bytes[] {
  const hash = element(SEQUENCE, hexToBytes(SHA_384 + afterHash));
  const mgf = element(SEQUENCE, hexToBytes(MGF1), hash);
  const salt = integer(Uint8Array.of(saltSize));
  return [hexToBytes(RSASSA_PSS), element(SEQUENCE, element(0xa0, hash), element(0xa1, mgf), element(0xa2, salt))];
}

/** What a key may be used for. Secret keys store the number, so never change one. */
export const Restriction = { none: 0, pss: 1, pssWithParameters: 2, pssWithNulls: 3 } as const;

/** The algorithm identifier of each `Restriction`. */
const algorithms = (saltSize: number): Bytes[] => [
  hexToBytes(RSA_ENCRYPTION),
  hexToBytes(RSASSA_PSS),
  join(pssAlgorithm(saltSize)),
  join(pssAlgorithm(saltSize, NULL)),
];

export interface RsaNumbers {
  /** In the order of `NAMES`. */
  numbers: Int[];
  restriction: number;
}

function restrictionOf(algorithm: Uint8Array, saltSize: number): number {
  const found = algorithms(saltSize).findIndex((known) => equalBytes(known, algorithm));
  if (found >= 0) return found;
  return fail('wrong-scheme', `expected a key for RSA, or for RSASSA-PSS with SHA-384 and a salt of ${saltSize} bytes`);
}

const sequenceOf = (numbers: Int[]): Bytes => element(SEQUENCE, ...numbers.map(integer));

/** SPKI for a public key, and PKCS #8 for a secret one. */
/** RSAPrivateKey of PKCS #1. */
export const toPkcs1 = (numbers: Int[]): Bytes => sequenceOf([ZERO, ...numbers]);

export function toDer({ numbers, restriction }: RsaNumbers, saltSize: number): Bytes {
  const algorithm = element(SEQUENCE, algorithms(saltSize)[restriction]);
  return numbers.length === 2
    ? element(SEQUENCE, algorithm, element(BIT_STRING, ZERO, sequenceOf(numbers)))
    : element(SEQUENCE, integer(ZERO), algorithm, element(OCTET_STRING, toPkcs1(numbers)));
}

/** Tells the formats apart by the tags of their first elements, since PEM's label may be missing or wrong. */
function parse(der: Uint8Array, saltSize: number): RsaNumbers {
  const parts = sequence(der);
  const starts = (...tags: number[]): boolean => tags.every((tag, i) => parts[i]?.tag === tag);
  const secret = (elements: typeof parts): Int[] => integers(elements, 1 + NAMES.length).slice(1);
  if (starts(SEQUENCE, BIT_STRING) && parts.length === 2) {
    const [restriction, bits] = [restrictionOf(parts[0].content, saltSize), parts[1].content];
    return { restriction, numbers: integers(sequence(bits[0] === 0 ? bits.subarray(1) : EMPTY), 2) };
  }
  if (starts(INTEGER, SEQUENCE, OCTET_STRING)) {
    return { restriction: restrictionOf(parts[1].content, saltSize), numbers: secret(sequence(parts[2].content)) };
  }
  if (starts(INTEGER, INTEGER)) {
    return { restriction: Restriction.none, numbers: parts.length === 2 ? integers(parts, 2) : secret(parts) };
  }
  if (starts(SEQUENCE, SEQUENCE, BIT_STRING)) {
    const advice = 'take its public key out, as with `openssl x509 -pubkey -noout`';
    fail('wrong-kind', `this is a certificate, or a request for one, and not a key: ${advice}`);
  }
  if (starts(SEQUENCE, OCTET_STRING)) encrypted();
  if (starts(INTEGER, OCTET_STRING)) fail('wrong-scheme', 'this is a key on an elliptic curve, not one for RSA');
  const pkcs12 = starts(INTEGER, SEQUENCE) ? ': take a key out of PKCS #12 with `openssl pkcs12 -nocerts -nodes`' : '';
  return fail('malformed', `the key is not SPKI, PKCS #8 or PKCS #1${pkcs12}`);
}

const LABELS = { spki: /PUBLIC KEY/, pkcs8: /PRIVATE KEY/, pkcs1: / KEY/ };

/** `spki` asks for a public key, `pkcs8` for a secret key, and `pkcs1` for either, in any of the three formats. */
export function fromDer(format: keyof typeof LABELS, key: unknown, saltSize: number): RsaNumbers {
  const found = parse(derOf(key, LABELS[format]), saltSize);
  if (format === 'spki' && found.numbers.length > 2) {
    fail('wrong-kind', "expected the public key ('spki'), but this is the private key ('pkcs8'): keep it secret");
  }
  if (format === 'pkcs8' && found.numbers.length === 2) {
    fail('wrong-kind', "expected the private key ('pkcs8'), but this is the public key ('spki')");
  }
  return found;
}

export const toJwk = (numbers: Int[]): RsaJwk => ({
  kty: 'RSA',
  alg: 'PS384',
  ...Object.fromEntries(numbers.map((value, i) => [NAMES[i], toBase64(trim(value))])),
});

function numberOf(text: unknown, name: string): Bytes {
  if (typeof text === 'string') pastedOf(text, 'key');
  try {
    return fromBase64(text as string);
  } catch {
    return fail('malformed', `"${name}" of the key is missing or is not base64`);
  }
}

export function fromJwk(key: unknown): Int[] {
  if (typeof key === 'string') pastedOf(key, 'key');
  const jwk = objectOf(key as RsaJwk, 'a JSON Web Key');
  if (jwk.kty !== 'RSA' || (jwk.alg ?? 'PS384') !== 'PS384') {
    fail('wrong-scheme', 'expected a JSON Web Key with "kty": "RSA", and with "alg": "PS384" or none');
  }
  // The numbers after q follow from the others, and some writers leave them out.
  const needed = NAMES.slice(0, 1 + NAMES.indexOf(jwk.d === undefined ? 'e' : 'q'));
  return needed.map((name) => numberOf(jwk[name], name));
}
