// RFC 9474 behind the library's roles, and its steps on bytes with no header.

import { type Bytes, concat } from '../../../core/bytes.js';
import { expectLength } from '../../../core/codec.js';
import { choiceOf, type Data, dataView, type Encoded } from '../../../core/input.js';
import { strict } from '../../../core/known.js';
import type { Options } from '../../../core/options.js';
import { recycling } from '../../../core/scratch.js';
import { headerlessBytes } from '../../../formats/headerless.js';
import type { Modulus } from '../../../math/rsa/arithmetic.js';
import { loadArithmetic } from '../../../math/rsa/load.js';
import { createSuite } from '../../../proofs/suite.js';
import type { BlindScheme, WithoutInfo } from '../../../protocols/blind/api.js';
import { withoutFallback } from '../../../protocols/blind/fallback.js';
import type { BlindSetting, Protocol } from '../../../protocols/blind/protocol.js';
import { blindScheme } from '../../../protocols/blind/scheme.js';
import { statelessSigner } from '../../../protocols/blind/stateless.js';
import { type RsaKeyExchange, rsaKeyExchange, SIZES } from './exchange.js';
import { rsaKeys } from './keys.js';
import { rsaSigners } from './signers.js';
import { blind, draw, finalize, verifies } from './steps.js';

const VARIANTS = {
  'RSABSSA-SHA384-PSS-Randomized': { scheme: 'blind-rsa-pss-randomized', saltSize: 48, prefixSize: 32 },
  'RSABSSA-SHA384-PSSZERO-Randomized': { scheme: 'blind-rsa-psszero-randomized', saltSize: 0, prefixSize: 32 },
  'RSABSSA-SHA384-PSS-Deterministic': { scheme: 'blind-rsa-pss-deterministic', saltSize: 48, prefixSize: 0 },
  'RSABSSA-SHA384-PSSZERO-Deterministic': { scheme: 'blind-rsa-psszero-deterministic', saltSize: 0, prefixSize: 0 },
} as const;

type Variant = keyof typeof VARIANTS;

/** Options of `blindRsa`. */
export interface BlindRsaOptions extends Options {
  /**
   * `RSABSSA-SHA384-PSS-Randomized` by default. With a `Deterministic` variant, a signer with a malformed key can learn
   * about a message that it can guess.
   */
  variant?: Variant;
  /** The size of the modulus, 3072 by default. */
  bits?: 2048 | 3072 | 4096;
}

/** RSA blind signatures. A signature is the RFC's message prefix, if the variant has one, and then its signature. */
export interface BlindRsa extends BlindScheme<WithoutInfo, WithoutInfo, object>, RsaKeyExchange {
  /** The RFC's name of the variant in use. */
  readonly variant: Variant;
  /** The RFC's Prepare: the message behind 32 random bytes, or in a deterministic variant the message alone. */
  prepare(message: Data): Bytes;
  /** The RFC's Blind, on what `prepare` gave. `inv` is secret. */
  blind(
    publicKey: Encoded,
    prepared: Data,
  ): {
    /** For `blindSign`. */
    blindedMsg: Bytes;
    /** For `finalize`. */
    inv: Bytes;
  };
  /** The RFC's BlindSign. */
  blindSign(secretKey: Encoded, blindedMsg: Encoded): Bytes;
  /**
   * The RFC's Finalize: an RSASSA-PSS signature on `prepared`.
   *
   * @throws `invalid-proof` if the result does not verify.
   */
  finalize(publicKey: Encoded, prepared: Data, blindSig: Encoded, inv: Encoded): Bytes;
}

async function blindRsaWith(options: BlindRsaOptions): Promise<BlindRsa> {
  const variant = choiceOf(options.variant, Object.keys(VARIANTS) as Variant[], 'variant');
  const bits = choiceOf(options.bits, SIZES, 'bits');
  const { scheme, saltSize, prefixSize } = VARIANTS[variant];
  const suite = createSuite(scheme, `rsa-${bits}`, options);
  const Z = await loadArithmetic(options);
  const { wire, randomBytes } = suite;
  const setting: BlindSetting = { ...suite, backend: Z.backend, kernel: Z.kernel, scoped: recycling };
  const keys = rsaKeys(Z, bits, randomBytes);

  const signerOf = rsaSigners(keys, options.backend);
  const modulusOf = (publicKey: Encoded): Modulus => keys.readKey(wire.readKey('public-key', publicKey));

  const protocol: Protocol<Modulus> = {
    takesInfo: false,
    standard: true,
    keygen: keys.keygen,
    readKey: keys.readKey,

    request: (token) => () => {
      const prefix = draw(randomBytes, prefixSize);
      const [z, inv] = blind(token.key, [prefix, token.message], saltSize, randomBytes);
      return { send: z, keep: concat(prefix, inv) };
    },

    finish({ key: N, message }, kept, response) {
      const prefix = kept.subarray(0, prefixSize);
      return concat(prefix, finalize(N, [prefix, message], saltSize, response, kept.subarray(prefixSize)));
    },

    verifier:
      ({ key: N, message }) =>
      (signature) => {
        expectLength(signature, prefixSize + N.size, 'a signature of this variant and size');
        return verifies(N, [signature.subarray(0, prefixSize), message], saltSize, signature.subarray(prefixSize));
      },
  };

  return {
    ...blindScheme(setting, protocol, (secretKey) => statelessSigner(setting, signerOf(secretKey))),
    ...rsaKeyExchange(wire, keys, saltSize),
    variant,
    ...strict<Pick<BlindRsa, 'prepare' | 'blind' | 'blindSign' | 'finalize'>>({
      prepare: (message) => concat(draw(randomBytes, prefixSize), dataView(message, 'the message')),
      blind(publicKey, prepared) {
        const [N, parts] = [modulusOf(publicKey), [dataView(prepared, 'the message')]];
        const [blindedMsg, inv] = recycling(() => blind(N, parts, saltSize, randomBytes));
        return { blindedMsg, inv };
      },
      blindSign: (secretKey, blindedMsg) =>
        signerOf(wire.readKey('secret-key', secretKey))(headerlessBytes(blindedMsg, 'blinded message')),
      finalize(publicKey, prepared, blindSig, inv) {
        const [parts, b] = [[dataView(prepared, 'the message')], headerlessBytes(blindSig, 'blind signature')];
        const [N, inverse] = [modulusOf(publicKey), headerlessBytes(inv, 'inv')];
        return recycling(() => finalize(N, parts, saltSize, b, inverse));
      },
    }),
  };
}

/**
 * RSA blind signatures (RFC 9474): two moves, a signer without state, no `info`. The scheme to choose for working with
 * other implementations.
 */
export async function blindRsa(given?: BlindRsaOptions): Promise<BlindRsa> {
  return withoutFallback(given, ['variant', 'bits'], blindRsaWith, ['signer', 'blindSign']);
}
