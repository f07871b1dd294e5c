import { type Bytes, EMPTY } from '../../core/bytes.js';
import { expectLength } from '../../core/codec.js';
import { attempt, fail } from '../../core/errors.js';
import { choiceOf, each, integerOf } from '../../core/input.js';
import { optionsOf, strict } from '../../core/known.js';
import { Pacer, TASK_OPTIONS } from '../../core/task.js';
import { headerlessBytes as bytesOf } from '../../formats/headerless.js';
import { sha256 } from '../../hash/sha256.js';
import { withoutFallback } from '../../protocols/blind/fallback.js';
import type { PrivacyPass, PrivacyPassOptions } from './api.js';
import { createClient } from './client/client.js';
import { fetchDirectory, sendOf, siteOf } from './client/remote.js';
import { readChallenges, writeHeader } from './headers.js';
import { createIssuer } from './issuer/issuer.js';
import { MOST_KEYS } from './keyring.js';
import { nameOf, originsOf } from './names.js';
import { createOrigin } from './origin/origin.js';
import { finalize, finalizeAmortized, joinRequests, request, splitResponses, verifies } from './steps.js';
import type { Blinder, TokenType } from './token-type.js';
import { CONTEXT_SIZE, MOST_TOKENS, readToken, writeChallenge } from './wire.js';

function assemble(T: TokenType): PrivacyPass {
  const { type, backend, kernel } = T;
  const blinderOf = (publicKey: unknown): Blinder => T.blinder(T.publicBytes(publicKey));

  return strict<PrivacyPass>({
    type,
    backend,
    kernel,

    async keygen(given) {
      const { avoid = [], ...task } = optionsOf(given, ['avoid', ...TASK_OPTIONS]);
      const [taken, pacer] = [each(avoid, 'avoid', (key) => blinderOf(key).keyId[31], MOST_KEYS), new Pacer(task)];
      for (;;) {
        const pair = await T.keygen(pacer);
        if (!taken.includes(sha256(pair.publicKey)[31])) return pair;
      }
    },
    publicKey: (secretKey) => T.signer(secretKey).publicKey.slice(),

    challenge(given) {
      const { issuerName, origins, context } = optionsOf(given, ['issuerName', 'origins', 'context']);
      const bytes: Bytes = context === undefined ? EMPTY : bytesOf(context, 'context');
      if (bytes.length > 0) expectLength(bytes, CONTEXT_SIZE, 'a context');
      const names = { issuerName: nameOf(issuerName, 'issuerName'), origins: originsOf(origins) };
      return writeChallenge(type, { ...names, context: bytes });
    },
    readChallenges: (header) => readChallenges(header, type),
    authorization(given, options) {
      const bare = choiceOf(optionsOf(options, ['bare']).bare, [false, true], 'bare');
      const token = bytesOf(given, 'token');
      readToken(type, token);
      return writeHeader({ token }, bare);
    },

    request: (challenge, publicKey) => request(T, bytesOf(challenge, 'challenge'), blinderOf(publicKey)),
    finalize: (state, response) => finalize(T, bytesOf(state, 'state'), bytesOf(response, 'response')),
    verify(key, token, challenge) {
      const [verifier, asked] = [T.verifier(key), bytesOf(challenge, 'challenge')];
      return attempt(() => verifies(T, verifier, bytesOf(token, 'token'), asked)) ?? false;
    },

    requestAmortized(challenge, publicKey, count) {
      if (type !== 1) fail('invalid-argument', 'token type 2 has no amortized batches: use joinRequests');
      const size = integerOf(count, 'count', 1, MOST_TOKENS);
      return request(T, bytesOf(challenge, 'challenge'), blinderOf(publicKey), size);
    },
    finalizeAmortized: (state, response) =>
      finalizeAmortized(T, bytesOf(state, 'state'), bytesOf(response, 'response')),
    joinRequests: (all) => joinRequests(each(all, 'the requests', (one) => bytesOf(one, 'request'), MOST_TOKENS)),
    splitResponses: (batch, response) => splitResponses(bytesOf(batch, 'batch'), bytesOf(response, 'response')),

    async directory(issuer, options) {
      const send = sendOf(optionsOf(options, ['fetch']).fetch);
      const { keys } = await fetchDirectory(send, siteOf(issuer, 'the issuer'), type);
      return keys.map(({ publicKey: key, notBefore }) =>
        Number.isFinite(notBefore) ? { key, notBefore: new Date(notBefore) } : { key },
      );
    },
    issuer: (secretKeys, options) => createIssuer(T, secretKeys, options),
    origin: (options) => createOrigin(T, options),
    client: (options) => createClient(T, options),
  });
}

async function privacyPassWith(options: PrivacyPassOptions): Promise<PrivacyPass> {
  const type = choiceOf(options.type ?? null, [1, 2], 'type');
  const { load } = await (type === 1 ? import('./type1.js') : import('./type2.js'));
  return assemble(await load(options));
}

/**
 * Privacy Pass (RFC 9576 to 9578): tokens that an issuer signs blindly, and that an origin takes once. It loads only the
 * arithmetic of its `type`.
 */
export async function privacyPass(options: PrivacyPassOptions): Promise<PrivacyPass> {
  const exposed = options?.type === 1 ? (['issuer', 'origin', 'verify'] as const) : (['issuer'] as const);
  return withoutFallback(options, ['type'], privacyPassWith, exposed);
}
