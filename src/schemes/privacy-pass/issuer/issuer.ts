// An issuer's keys and options, which are checked at once. Its work loads later.
import { fail } from '../../../core/errors.js';
import { choiceOf, describe, each, hookOf, integerOf } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import { lazily } from '../../../core/lazily.js';
import { headerlessBytes } from '../../../formats/headerless.js';
import { sharingWith } from '../../../protocols/http/cors.js';
import type { PassIssuer, PassIssuerOptions, PassKey } from '../api.js';
import { keyringOf, MOST_KEYS, unexpired } from '../keyring.js';
import { urlOf } from '../names.js';
import type { TokenType } from '../token-type.js';
import { MOST_TOKENS } from '../wire.js';
import type { IssuerKey } from './orders.js';

const OPTIONS = ['admit', 'mostTokens', 'requestUri', 'maxAge', 'cors', 'others', 'onError'];

export interface IssuerSettings extends Pick<PassIssuerOptions, 'admit' | 'onError'> {
  ring: IssuerKey[];
  limit: number;
  requestUri: string;
  requestPath: string;
  maxAge: number;
  sharing: ReturnType<typeof sharingWith>;
}

const rings = /* @__PURE__ */ new WeakMap<PassIssuer, IssuerKey[]>();
const servers = /* @__PURE__ */ lazily(() => import('../servers.js'));

const ringOf = (other: PassIssuer): IssuerKey[] =>
  rings.get(other) ?? fail('invalid-argument', `each of others must be an issuer, not ${describe(other)}`);

function pathOf(uri: unknown): string {
  const url = typeof uri === 'string' && /^(\/|https?:)/.test(uri) && urlOf(uri, 'https://issuer.invalid');
  return url ? url.pathname : fail('invalid-argument', 'requestUri must be a path such as /request, or a whole URL');
}

export function createIssuer(T: TokenType, secretKeys: Iterable<PassKey>, given?: PassIssuerOptions): PassIssuer {
  const {
    admit,
    mostTokens,
    requestUri = '/request',
    maxAge = 3600,
    cors,
    others = [],
    onError,
  } = optionsOf(given, OPTIONS);
  const limit = integerOf(mostTokens ?? 100, 'mostTokens', 1, MOST_TOKENS);
  const own = keyringOf(secretKeys, (key) => ({ type: T.type, ...T.signer(key) }));
  const ring = own.concat(...each(others, 'others', ringOf, MOST_KEYS));
  const names = unexpired(ring).map(({ type, keyId }) => 256 * type + keyId[31]);
  if (new Set(names).size < names.length) {
    fail(
      'invalid-argument',
      'the ids of two keys end in the same byte: leave one out, or draw it with keygen({ avoid })',
    );
  }
  const settings: IssuerSettings = {
    ring,
    // Without `admit`, whatever stands in front counts requests, so a request must be one token.
    limit: admit || mostTokens ? limit : 1,
    requestUri,
    requestPath: pathOf(requestUri),
    maxAge: integerOf(maxAge, 'maxAge', 0),
    sharing: sharingWith(cors, 'cors', ({ headers }) => headers.get('access-control-request-headers') ?? ''),
    admit: hookOf(admit, 'admit'),
    onError: hookOf(onError, 'onError'),
  };
  const served = lazily(async () => (await servers()).routes(settings));

  const issuer: PassIssuer = {
    async issue(request, how) {
      const batch = choiceOf(optionsOf(how, ['batch']).batch, [undefined, 'amortized', 'generic'], 'batch');
      const bytes = headerlessBytes(request, 'request');
      return (await (await servers()).jobOf(ring, bytes, batch, limit).run()).response;
    },
    fetch: async (request) => (await served())(request),
  };
  rings.set(issuer, ring);
  return issuer;
}
