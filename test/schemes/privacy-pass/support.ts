import { once } from 'node:events';
import { createServer } from 'node:http';
import { getRequestListener } from '@hono/node-server';
import { onTestFinished } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { privacyPass } from '../../../src/entries/privacy-pass.js';
import samples from '../../frozen/privacy-pass.json' with { type: 'json' };
import { unhex } from '../../support/basics.js';

export const NAMES = { issuerName: 'issuer.example', origins: ['origin.example'] };
export const DIRECTORY = '/.well-known/private-token-issuer-directory';

export const joined = (...parts) => new Uint8Array(parts.flatMap((part) => [...part]));
export const base64 = (bytes) => Buffer.from(bytes).toString('base64').replaceAll('+', '-').replaceAll('/', '_');

/** A type with the two keys of its frozen sample. `key` is what its origin holds. */
async function kitOf({ type, keys }) {
  const pp = await privacyPass({ type });
  const [first, second] = keys.map(({ secretKey, publicKey }) => ({
    secretKey: unhex(secretKey),
    publicKey: unhex(publicKey),
    key: unhex(type === 1 ? secretKey : publicKey),
  }));
  const issuer = pp.issuer([first.secretKey, second.secretKey]);
  async function tokenFor(challenge, { publicKey } = first) {
    const { request, state } = pp.request(challenge, publicKey);
    return pp.finalize(state, await issuer.issue(request));
  }
  return {
    ...{ type, pp, ...first, first, second, issuer, tokenFor, challenge: pp.challenge(NAMES) },
    originWith: (options = {}) => pp.origin({ ...NAMES, keys: [first.key], store: memoryStore(), ...options }),
    /** The value of `Authorization` that answers an origin's challenge. */
    answer: async (origin, binding?, pair?) =>
      pp.authorization(await tokenFor((await origin.challenge(binding)).challenge, pair)),
  };
}

export const KITS = await Promise.all(samples.map(kitOf));

/** A server on loopback until the test ends. Set its `answer` once its `name` is known. */
export async function listen() {
  const site = { url: '', name: '', answer: undefined, requests: [] };
  async function respond(request) {
    const seen = { method: request.method, path: new URL(request.url).pathname, headers: request.headers, status: 0 };
    site.requests.push(seen);
    const response = await site.answer(request);
    seen.status = response.status;
    return response;
  }
  const server = createServer(getRequestListener(respond, { overrideGlobalObjects: false }));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  site.name = `127.0.0.1:${server.address().port}`;
  site.url = `http://${site.name}`;
  return site;
}

export const posts = (site) => site.requests.filter(({ method }) => method === 'POST');
export const tokensAt = (site) => site.requests.flatMap(({ headers }) => headers.get('authorization') ?? []);

/** Our issuer, and our origin in front of a route that echoes, each on a server of its own. */
export async function deploy({ pp, secretKey, key, originWith }, options = {}) {
  const [issuer, site, charged] = [await listen(), await listen(), []];
  const admit = (_, { count }) => charged.push(count) > 0;
  issuer.answer = pp.issuer([secretKey], { admit, ...options.issuer }).fetch;
  const names = { issuerName: issuer.name, origins: [site.name] };
  const origin = originWith({ ...names, keys: [key], ...options.origin });
  site.answer = origin.guard(async (request) => new Response(`${request.method} ${await request.text()}`));
  const [store, ignored] = [memoryStore(), []];
  const clientWith = (more = {}) =>
    pp.client({ issuers: [issuer.url], store, batch: 3, onIgnored: (reason) => ignored.push(reason.message), ...more });
  return { issuer, site, origin, names, charged, store, ignored, clientWith };
}
