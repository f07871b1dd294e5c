// Decoding keys and signatures, with the checks of KeyValidate and reasons that name the value.
import { type Bytes, keyOf } from '../core/bytes.js';
import { fail, VeilsigError } from '../core/errors.js';
import { Recent } from '../core/recent.js';
import type { Scalar, ScalarField } from '../math/groups.js';
import type { Variant } from '../schemes/bls.js';
import { keyBytes } from './arguments.js';

/** Checked keys that are remembered, at a few hundred bytes each, and prepared ones, at tens of kilobytes in G2. */
const CHECKED_KEYS = 2048;
const PREPARED_KEYS = 16;

export interface Values<Key, Signature> {
  secretKey(value: unknown): Scalar;
  publicKeyBytes(value: unknown): Bytes;
  /** Equal bytes give the very same value while it is remembered. */
  publicKey(bytes: Uint8Array): Key;
  /** `publicKey` for a key that is about to be paired. One that comes back is prepared. */
  pairedKey(bytes: Uint8Array): Key;
  /** The identity is a signature, though no key verifies it. */
  signature(bytes: Uint8Array, what?: string): Signature;
}

function naming<T>(what: string, decode: () => T): T {
  try {
    return decode();
  } catch (error) {
    if (error instanceof VeilsigError) fail(error.code, `the ${what} is not valid: ${error.message}`);
    throw error;
  }
}

export function valuesOf<Key, Signature>(Fr: ScalarField, variant: Variant<Key, Signature>): Values<Key, Signature> {
  const { keys, signatures } = variant;
  const checked = new Recent<Key>(CHECKED_KEYS);
  const paired = new Recent<{ K?: Key }>(PREPARED_KEYS);

  function sized(bytes: Uint8Array, size: number, what: string): Uint8Array {
    if (bytes.length === size) return bytes;
    const other = `{ variant: '${variant.label === 'G2' ? 'min-sig' : 'min-pk'}' }`;
    const advice = bytes.length + size === keys.size + signatures.size ? `: check the order, or pass ${other}` : '';
    return fail('malformed', `the ${what} must have ${size} bytes, but has ${bytes.length}${advice}`);
  }

  const decodeKey = (bytes: Uint8Array): Key => keys.keep(naming('public key', () => keys.decode(bytes)));
  const nameOf = (bytes: Uint8Array): string => keyOf(sized(bytes, keys.size, 'public key'));
  const publicKey = (bytes: Uint8Array): Key => checked.obtain(nameOf(bytes), () => decodeKey(bytes));

  return {
    publicKey,
    publicKeyBytes: (value) => keyBytes(value, keys.size, 'public key'),

    pairedKey(bytes) {
      const K = publicKey(bytes);
      const name = nameOf(bytes);
      const entry = paired.get(name);
      if (!entry) {
        paired.set(name, {});
        return K;
      }
      // From a copy, so that the lines go when this entry does.
      entry.K ??= variant.prepared(keys.add(K, keys.zero));
      return entry.K;
    },

    secretKey(value) {
      const bytes = keyBytes(value, Fr.size, 'secret key');
      try {
        const SK = naming('secret key', () => Fr.decode(bytes));
        return Fr.isZero(SK) ? fail('malformed', 'the secret key is zero: make one with keygen') : SK;
      } finally {
        bytes.fill(0);
      }
    },

    signature(bytes, what = 'signature') {
      sized(bytes, signatures.size, what);
      return naming(what, () => signatures.decodeOrZero(bytes));
    },
  };
}
