// The origin of RFC 9577: it challenges, and takes each token once.
import { type Bytes, equalBytes } from '../../../core/bytes.js';
import { fail, VeilsigError } from '../../../core/errors.js';
import type { Random } from '../../../core/random.js';
import {
  type Answer,
  answerTo,
  asOurs,
  expectRequest,
  logger,
  refusal,
  responseOf,
} from '../../../protocols/http/server.js';
import { storeOf } from '../../../stores/store.js';
import type { PassOrigin } from '../api.js';
import { readAuthorization, writeHeader } from '../headers.js';
import { unexpired } from '../keyring.js';
import { ChallengeLayout, readToken, writeChallenge } from '../wire.js';
import { type Bind, lasting, perRequest, windowed } from './contexts.js';
import type { OriginSettings } from './origin.js';
import { spend } from './spending.js';

/** What a token's sender can cause. All of it gets 401. */
const SENDERS_FAULTS = ['malformed', 'wrong-scheme', 'too-large', 'stale-key', 'invalid-signature', 'duplicate'];

const RESERVED_TYPES = [
  0x0000, 0x02aa, 0x1132, 0x2e96, 0x3cd3, 0x4473, 0x5a63, 0x6d32, 0x7f3f, 0x8d07, 0x916b, 0xa6a4, 0xbeab, 0xc3f3,
  0xda42, 0xe944, 0xf057,
];

/** Random bytes in a challenge's layout, since Cloudflare's client decodes a challenge of any type. */
function greased(random: Random): Record<string, Bytes> {
  const type = RESERVED_TYPES[random(1)[0] % RESERVED_TYPES.length];
  const challenge = ChallengeLayout.encode({ type, issuer: random(16), context: random(32), origins: random(16) });
  return { challenge, 'token-key': random(48) };
}

export function gateOf(settings: OriginSettings) {
  const { type, random, names, ring, store, context: kind, maxAge, grease, bare } = settings;
  const challengeWith = (context: Uint8Array): Bytes => writeChallenge(type, { ...names, context });
  const setting = { store: storeOf(store), random, challengeWith };
  const contexts = maxAge ? (kind === 'window' ? windowed : perRequest)(setting, 1000 * maxAge) : lasting(setting);
  const log = logger();

  async function challenge(bind: Bind): ReturnType<PassOrigin['challenge']> {
    const key = unexpired(ring).find(({ notBefore }) => notBefore <= Date.now());
    if (!key) {
      fail(
        'stale-key',
        'the origin has no key for this time: each is yet to start, or past the notAfter that it first had',
      );
    }
    const made = await contexts.make(bind);
    const entries = [{ challenge: made, 'token-key': key.publicKey, 'max-age': maxAge }];
    const extra = grease > 0 && random(1)[0] < 256 * grease ? [greased(random)] : [];
    return { challenge: made, header: [...entries, ...extra].map((entry) => writeHeader(entry, bare)).join(', ') };
  }

  async function redeem(authorization: unknown, bind: Bind): Promise<void> {
    const token = readToken(type, readAuthorization(authorization));
    const key = unexpired(ring).find(({ keyId }) => equalBytes(keyId, token.keyId));
    if (!key) fail('stale-key', 'the token is for a key that this origin does not accept, or no longer');
    // The issuer signs blindly, so only this ties a token to the origin.
    if (!(await contexts.accepts(token.digest, bind))) {
      fail('invalid-signature', 'the token answers no challenge of this origin, or one that has expired');
    }
    if (!key.verifies(token.input, token.authenticator)) fail('invalid-signature', 'the token is not authentic');
    await spend(store, token, key, contexts);
  }

  /** `undefined` once the request's token is spent. */
  async function refusalOf(request: Request, bind: Bind): Promise<Answer | undefined> {
    try {
      return void (await redeem(request.headers.get('authorization'), bind));
    } catch (error) {
      if (!(error instanceof VeilsigError && SENDERS_FAULTS.includes(error.code))) throw error;
      const { header } = await challenge(bind);
      const headers = { 'www-authenticate': header, 'access-control-expose-headers': 'www-authenticate' };
      return { ...refusal(401, error.code, error.message), headers };
    }
  }

  /** The response that keeps a request out, if there is one. */
  async function screen(request: Request, bindOf: () => Promise<Bind>, onError = log): Promise<Response | undefined> {
    expectRequest(request);
    const refused = await bindOf()
      .then((bind) => refusalOf(request, bind))
      .catch((error) => answerTo(asOurs(error), onError));
    return refused && responseOf(refused);
  }

  return { challenge, redeem, screen };
}
