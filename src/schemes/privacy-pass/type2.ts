// Token type 2 (RFC 9578, section 6): RSABSSA-SHA384-PSS-Deterministic with 2048 bits, on the token's input.
import { type Bytes, EMPTY, equalBytes } from '../../core/bytes.js';
import { attempt, fail } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { randomSource } from '../../core/random.js';
import { recent } from '../../core/recent.js';
import { recycling } from '../../core/scratch.js';
import { sha256 } from '../../hash/sha256.js';
import type { Int } from '../../math/rsa/arithmetic.js';
import { loadArithmetic } from '../../math/rsa/load.js';
import { fromDer, Restriction, toDer } from '../blind/rsa/formats.js';
import { rsaKeys } from '../blind/rsa/keys.js';
import { derOf } from '../blind/rsa/pem.js';
import { rsaSigners } from '../blind/rsa/signers.js';
import { blind, E, finalize, verifies } from '../blind/rsa/steps.js';
import type { Blinder, TokenType, Verifier } from './token-type.js';

const [BITS, SALT_SIZE] = [2048, 48];

/** The RFC's form of a key. */
const spkiOf = (n: Int): Bytes => toDer({ numbers: [n, E], restriction: Restriction.pssWithParameters }, SALT_SIZE);

export async function load(options: Options): Promise<TokenType> {
  const random = randomSource(options.unsafeRandom);
  const Z = await loadArithmetic(options);
  const keys = rsaKeys(Z, BITS, random);
  const signerOf = rsaSigners(keys, options.backend);
  const wrongSize = (): string => 'token type 2 takes no other size';
  const publicBytes = (key: unknown): Uint8Array => derOf(key, /PUBLIC KEY/);

  const publicSide = recent((bytes): Blinder & Verifier => {
    const found = fromDer('spki', bytes, SALT_SIZE);
    const N = keys.modulusOf(found, wrongSize);
    // The id is the hash of these very bytes, so a key must not have more spellings than the three in use.
    if (found.restriction === Restriction.pss || !equalBytes(toDer(found, SALT_SIZE), bytes)) {
      fail('malformed', 'the public key must be an SPKI for RSA, or for RSASSA-PSS with its parameters');
    }
    return {
      publicKey: bytes.slice(),
      keyId: sha256(bytes),
      blind(input) {
        const [blinded, kept] = recycling(() => blind(N, [input], SALT_SIZE, random));
        return { blinded, kept };
      },
      finalize: ([{ input, kept }], { evaluated }) => [
        recycling(() => finalize(N, [input], SALT_SIZE, evaluated[0], kept)),
      ],
      verifies: (input, s) => attempt(() => recycling(() => verifies(N, [input], SALT_SIZE, s))) ?? false,
    };
  });

  return {
    type: 2,
    backend: Z.backend,
    kernel: Z.kernel,
    random,
    keptSize: BITS / 8,
    publicBytes,
    blinder: publicSide,
    verifier: (key) => publicSide(publicBytes(key)),

    async keygen(pacer) {
      const { publicKey: n, secretKey: fields } = await keys.keygen(pacer);
      const secretKey = recycling(() => toDer(keys.numbersOf(keys.readSecret(fields)), SALT_SIZE));
      fields.fill(0);
      return { secretKey, publicKey: spkiOf(n) };
    },

    signer(secretKey) {
      const found = fromDer('pkcs8', secretKey, SALT_SIZE);
      const N = keys.modulusOf(found, wrongSize);
      const [publicKey, sign] = [spkiOf(N.n), signerOf(keys.secretOf(found, N))];
      return { publicKey, keyId: sha256(publicKey), sign: ([z]) => ({ evaluated: [sign(z)], proof: EMPTY }) };
    },
  };
}
