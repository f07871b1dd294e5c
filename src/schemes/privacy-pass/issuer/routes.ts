// The issuer over HTTP: its directory, and the route that takes requests.
import { toPaddedBase64 } from '../../../core/base64.js';
import { fail, VeilsigError } from '../../../core/errors.js';
import { describe } from '../../../core/input.js';
import { mediaTypeOf } from '../../../protocols/http/messages.js';
import {
  type Answer,
  answerTo,
  asOurs,
  bytesOf,
  expectRequest,
  logger,
  ours,
  refusal,
  responseOf,
} from '../../../protocols/http/server.js';
import type { PassIssuer } from '../api.js';
import { DIRECTORY_PATH, DIRECTORY_TYPE, type Directory, EARLY_DIRECTORY_PATH } from '../directory.js';
import { unexpired } from '../keyring.js';
import { longestFor, mediaType } from '../wire.js';
import type { IssuerSettings } from './issuer.js';
import { jobOf } from './orders.js';

const BATCHES = [undefined, 'amortized', 'generic'] as const;
/** What a request's sender can cause. All of it gets 422. */
const SENDERS_FAULTS = ['malformed', 'wrong-scheme', 'stale-key', 'too-large'];

const only = (allow: string): Answer => ({
  ...refusal(405, 'invalid-argument', `this route takes ${allow}`),
  headers: { allow },
});

const writeDirectory = ({ requestUri, keys }: Directory): string =>
  JSON.stringify({
    'issuer-request-uri': requestUri,
    'token-keys': keys.map(({ type, publicKey, notBefore }) => ({
      'token-type': type,
      'token-key': toPaddedBase64(publicKey),
      'not-before': Number.isFinite(notBefore) ? Math.floor(notBefore / 1000) : undefined,
    })),
  });

export function routes(settings: IssuerSettings): PassIssuer['fetch'] {
  const { ring, limit, requestUri, requestPath, maxAge, admit, sharing, onError = logger() } = settings;

  const directory = ({ method }: Request): Answer => ({
    body: method === 'GET' ? writeDirectory({ requestUri, keys: unexpired(ring) }) : undefined,
    headers: {
      'content-type': DIRECTORY_TYPE,
      'cache-control': `public, max-age=${maxAge}`,
      'access-control-allow-origin': '*',
      'access-control-expose-headers': 'age',
    },
  });

  async function admits(request: Request, count: number): Promise<boolean> {
    const verdict = admit ? await admit(request, { count }) : true;
    return typeof verdict === 'boolean'
      ? verdict
      : fail('invalid-argument', `admit must give true or false, not ${describe(verdict)}`);
  }

  async function issue(request: Request): Promise<Answer> {
    const kind = BATCHES.findIndex((batch) => mediaType('request', batch) === mediaTypeOf(request));
    if (kind < 0) return refusal(415, 'invalid-argument', `the content type must be ${mediaType('request')}`);
    const batch = BATCHES[kind];
    // The body's limit leaves room for a usual batch, whose refusal can then name `mostTokens`.
    const job = jobOf(ring, await bytesOf(request, longestFor(batch ? Math.max(limit, 100) : 1)), batch, limit);
    if (job.count > 0 && !(await ours(() => admits(request, job.count)))) {
      return refusal(403, 'quota', `the issuer does not grant ${job.count === 1 ? 'a token' : 'so many tokens'}`);
    }
    const { response, issued, refused } = await job.run();
    const status = refused === 0 ? 200 : issued > 0 ? 206 : 400;
    return { status, body: response, headers: { 'content-type': mediaType('response', batch) } };
  }

  function failure(error: unknown): Answer {
    const blamed = error instanceof VeilsigError && SENDERS_FAULTS.includes(error.code);
    return blamed ? refusal(422, error.code, error.message) : answerTo(asOurs(error), onError);
  }

  return async (request) => {
    const [{ method }, { pathname }] = [expectRequest(request), new URL(request.url)];
    if (pathname === DIRECTORY_PATH || pathname === EARLY_DIRECTORY_PATH) {
      return responseOf(method === 'GET' || method === 'HEAD' ? directory(request) : only('GET, HEAD'));
    }
    if (pathname !== requestPath) return responseOf(refusal(404, 'unavailable', 'there is no such route'));
    if (method === 'OPTIONS') return responseOf({ status: 204 }, sharing(request));
    return responseOf(method === 'POST' ? await issue(request).catch(failure) : only('POST'), sharing(request));
  };
}
