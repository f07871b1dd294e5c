// Tessaro and Zhu's partially blind signature, with Z hashed from `info`. An empty `info` gives the plain blind one.
import type { BlindCurveOptions, BlindScheme, GuardOptions } from '../../blind/api.js';
import { guardedSigner } from '../../blind/guard.js';
import { type Base, curveKeys } from '../../blind/keys.js';
import { loadBlindKit } from '../../blind/load.js';
import { emptyRequest, type Protocol } from '../../blind/protocol.js';
import { blindScheme } from '../../blind/scheme.js';
import { tessaroZhuMoves } from './tessaro-zhu-moves.js';

/**
 * Tessaro-Zhu partially blind signatures: three moves, 128 bytes, with `info`, and secure with any number of open
 * issuances. The scheme to choose unless you need a stateless signer or a standard format.
 */
export async function tessaroZhu(options?: BlindCurveOptions): Promise<BlindScheme> {
  const kit = await loadBlindKit('tessaro-zhu', 'tz', options);
  const { keygen, readKey, readPair, infoPoint } = curveKeys(kit);
  const moves = tessaroZhuMoves(kit);

  const protocol: Protocol<Base> = {
    takesInfo: true,
    keygen,
    readKey,
    request: emptyRequest,
    challenge: ({ key: X, info, message }, _, commitment) =>
      moves.challenge(X, infoPoint(X.bytes, info).bytes, message, commitment),
    finish: ({ key: X, info }, kept, response) =>
      moves.finish(X, infoPoint(X.bytes, info).point, kit.Fr.zero, kept, response),
    verifier:
      ({ key: X, info, message }) =>
      (signature) =>
        moves.holds(X, infoPoint(X.bytes, info), message, signature),
  };

  return blindScheme(kit, protocol, (secretKey, config: Partial<GuardOptions>) => {
    const { x, X } = readPair(secretKey);
    return guardedSigner(
      kit,
      { x, X },
      config,
      moves.signer(x, ({ info }) => infoPoint(X.bytes, info).point),
    );
  });
}
