// Token type 1 (RFC 9578, section 5): the VOPRF on the token's input.
import { type Bytes, concat, equalBytes, keyOf, utf8 } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { randomSource } from '../../core/random.js';
import { Recent, recent } from '../../core/recent.js';
import { isTextFile, pastedOf, readDigits, refuseText } from '../../formats/pasted.js';
import { sha256 } from '../../hash/sha256.js';
import { MOST_KEYS } from './keyring.js';
import type { Blinder, Keyed, Signer, TokenType, Verifier } from './token-type.js';
import { loadVoprf, POINT_SIZE, SCALAR_SIZE } from './voprf.js';

/** Base64 may start as hex does, but a key in it has fewer than 80 characters. */
const HEX = /^((0x)?[\da-f]+\W*$|.{80})/i;

/** A copy of a key, which may be hex, or base64 as in a directory. */
function keyBytes(key: unknown, what: string): Bytes {
  const pasted = pastedOf(key, what);
  if (typeof pasted !== 'string' && !isTextFile(pasted)) return new Uint8Array(pasted);
  const read = readDigits(pasted, what, HEX);
  return read && !read.label ? read.bytes : refuseText(pasted, what, 'is not hex or base64: copy it whole');
}

function secretBytes(secretKey: unknown): Bytes {
  const bytes = keyBytes(secretKey, 'secret key');
  if (bytes.length === POINT_SIZE) fail('wrong-kind', 'this is the public key: token type 1 needs the secret key');
  return bytes;
}

const keyed = (publicKey: Bytes): Keyed => ({ publicKey, keyId: sha256(publicKey) });

export async function load(options: Options): Promise<TokenType> {
  const random = randomSource(options.unsafeRandom);
  const voprf = await loadVoprf(options);

  const blinder = recent((bytes): Blinder => {
    if (bytes.length === SCALAR_SIZE)
      fail('wrong-kind', 'the public key has 48 bytes, as a secret key has, and not 49');
    const publicKey = bytes.slice();
    voprf.checkPublicKey(publicKey);
    return {
      ...keyed(publicKey),
      blind(input) {
        const { blind, blinded } = voprf.blind(input);
        return { blinded, kept: concat(blind, blinded) };
      },
      finalize(pending, { evaluated, proof }) {
        const items = pending.map(({ input, kept }) => ({
          input,
          blind: kept.subarray(0, SCALAR_SIZE),
          blinded: kept.subarray(SCALAR_SIZE),
        }));
        return voprf.finalize(publicKey, items, evaluated, proof);
      },
    };
  });

  // `verify` gets its key anew each time, and deriving the public half would add a quarter to its cost.
  const publicHalves = new Recent<Keyed>(MOST_KEYS);

  function verifier(secretKey: unknown): Verifier {
    const bytes = secretBytes(secretKey);
    return {
      ...publicHalves.obtain(keyOf(sha256(bytes)), () => keyed(voprf.publicKey(bytes))),
      verifies: (input, authenticator) => equalBytes(voprf.evaluate(bytes, input), authenticator),
    };
  }

  function signer(secretKey: unknown): Signer {
    const bytes = secretBytes(secretKey);
    const { publicKey, blindEvaluate } = voprf.key(bytes);
    bytes.fill(0);
    return { ...keyed(publicKey), sign: blindEvaluate };
  }

  return {
    type: 1,
    backend: voprf.backend,
    kernel: voprf.kernel,
    random,
    keptSize: SCALAR_SIZE + POINT_SIZE,
    publicBytes: (publicKey) => keyBytes(publicKey, 'public key'),
    blinder,
    signer,
    verifier,

    async keygen() {
      const seed = random(SCALAR_SIZE);
      const secretKey = voprf.deriveKey(seed, utf8('PrivacyPass'));
      seed.fill(0);
      return { secretKey, publicKey: voprf.publicKey(secretKey) };
    },
  };
}
