// The client against servers on loopback, some of which misbehave.
import { afterEach, describe, expect, test, vi } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { codeOf, errorOf } from '../../support/basics.js';
import { collect } from '../../support/group.js';
import { base64, DIRECTORY, deploy, KITS, listen, posts, tokensAt } from './support.js';

afterEach(() => vi.useRealTimers());
const skip = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
const statusOf = async (client, ...given) => (await client.fetch(...given)).status;
const heldIn = async (store) => (await collect(store.list('privacy-pass/token/'))).length;
const reads = (issuer) => issuer.requests.filter(({ path }) => path === DIRECTORY).length;
const challenging = (header) => () => new Response(null, { status: 401, headers: { 'www-authenticate': header } });
const redirecting =
  (location, status = 307) =>
  () =>
    new Response(null, { status, headers: { location } });

/** Lets `change` answer for a site where it gives a response. */
function intercept(site, change) {
  const { answer } = site;
  site.answer = async (request) => (await change(request, answer)) ?? answer(request);
}

const rewriteDirectory = (issuer, change, headers = {}) =>
  intercept(issuer, async (request, answer) =>
    request.method === 'GET' ? Response.json(change(await (await answer(request)).json()), { headers }) : undefined,
  );

const withoutKey = (site) =>
  intercept(site, async (request, answer) => {
    const response = await answer(request);
    return response.ok
      ? response
      : challenging(response.headers.get('www-authenticate').replace(/, token-key.*/, ''))();
  });

describe.each(KITS)('type $type', (kit) => {
  test('one batch serves several requests, also of a client that is made later', async () => {
    const { site, issuer, charged, clientWith } = await deploy(kit);
    for (let i = 0; i < 3; i++) expect(await (await clientWith().fetch(site.url)).text()).toBe('GET ');
    expect([charged, issuer.requests.length]).toEqual([[3], 2]);
    expect(posts(issuer)[0].headers.get('content-type')).toContain(kit.type === 1 ? 'amortized' : 'generic');
  });

  test('an issuer without batches gives single tokens, and is not asked for a batch again', async () => {
    const { site, issuer, clientWith } = await deploy(kit, { issuer: { admit: undefined } });
    const client = clientWith();
    for (let i = 0; i < 2; i++) expect(await statusOf(client, site.url)).toBe(200);
    expect(posts(issuer).map(({ status }) => status)).toEqual([...(kit.type === 1 ? [422] : []), 422, 200, 200]);
  });

  test('a token that was made with another key is never sent', async () => {
    const { site, issuer, store, clientWith } = await deploy(kit);
    const { request: other } = kit.pp.request(kit.challenge, kit.second.publicKey);
    const headers = { 'content-type': 'application/private-token-response' };
    intercept(issuer, async ({ method }) =>
      method === 'POST' ? new Response(await kit.issuer.issue(other), { headers }) : undefined,
    );
    expect(await codeOf(() => clientWith({ batch: 1 }).fetch(site.url))).toMatch(/invalid-proof|malformed/);
    expect([tokensAt(site), await heldIn(store)]).toEqual([[], 0]);
  });
});

const kit = KITS[1];
const { pp, first, second } = kit;

describe('tokens', () => {
  test('none is sent twice by calls of two tabs at once, and none is wasted', async () => {
    const { site, store, charged, clientWith } = await deploy(kit);
    const tabs = [clientWith(), clientWith()];
    const statuses = await Promise.all(Array.from({ length: 16 }, (_, i) => statusOf(tabs[i % 2], site.url)));
    expect([new Set(statuses), new Set(tokensAt(site)).size]).toEqual([new Set([200]), 16]);
    expect(3 * charged.length).toBe(16 + (await heldIn(store)));
  });

  test('one that is refused is not sent again, and the 401 is returned', async () => {
    const { site, origin, clientWith } = await deploy(kit);
    site.answer = challenging((await origin.challenge()).header);
    for (let i = 0; i < 2; i++) expect(await statusOf(clientWith(), site.url)).toBe(401);
    expect([tokensAt(site).length, new Set(tokensAt(site)).size]).toEqual([2, 2]);
  });

  test('prefetch fills the store, after which the issuer hears nothing', async () => {
    const { site, issuer, clientWith } = await deploy(kit);
    expect([await clientWith().prefetch(site.url), await clientWith().prefetch(site.url), tokensAt(site)]).toEqual([
      3,
      3,
      [],
    ]);
    issuer.requests.length = 0;
    expect([await statusOf(clientWith(), site.url), issuer.requests]).toEqual([200, []]);
  });

  test('a context gets a batch only when it comes again, and its tokens go at forget or with their age', async () => {
    const once = await deploy(kit, { origin: { context: 'request' } });
    const client = once.clientWith();
    for (let i = 0; i < 2; i++) expect(await statusOf(client, once.site.url)).toBe(200);
    expect(once.charged).toEqual([1, 1]);

    const [bound, free] = [await deploy(kit, { origin: { context: 'window', maxAge: 31_000_000 } }), await deploy(kit)];
    const both = bound.clientWith({ issuers: [bound.issuer.url, free.issuer.url] });
    for (const { site } of [bound, bound, free]) await both.fetch(site.url);
    expect([bound.charged, await heldIn(bound.store)]).toEqual([[1, 3], 4]);
    await both.forget();
    expect(await heldIn(bound.store)).toBe(2);
    await both.prefetch(bound.site.url);
    skip(86_400_000);
    expect(await heldIn(bound.store)).toBe(2);
    await both.forget({ all: true });
    expect(await heldIn(bound.store)).toBe(0);
  });

  test("a site cannot take another's tokens, nor cost more than perHour", async () => {
    const { site, origin, charged, clientWith } = await deploy(kit, { origin: { origins: [] } });
    const greedy = await listen();
    greedy.answer = challenging((await origin.challenge()).header);
    const client = () => clientWith({ perHour: 4 });
    await client().prefetch(site.url);
    for (let i = 0; i < 4; i++) await client().fetch(greedy.url);
    expect(await errorOf(() => client().fetch(greedy.url))).toMatchObject({
      code: 'quota',
      message: expect.stringContaining('perHour'),
    });
    expect([await statusOf(client(), site.url), charged]).toEqual([200, [3, 3, 1]]);
    skip(3_600_000);
    expect(await statusOf(client(), greedy.url)).toBe(401);
  });

  test('a site cannot escape perHour by redirecting to others', async () => {
    const { site, origin, charged, clientWith } = await deploy(kit, { origin: { origins: [] } });
    const [client, accomplices] = [clientWith({ perHour: 3 }), [await listen(), await listen()]];
    for (const one of accomplices) one.answer = origin.guard(() => new Response());
    site.answer = redirecting(accomplices[0].url);
    expect(await statusOf(client, site.url)).toBe(200);
    site.answer = redirecting(accomplices[1].url);
    expect([await codeOf(() => client.fetch(site.url)), charged]).toEqual(['quota', [3]]);
  });

  test('forget also drops a batch that is on its way', async () => {
    const { site, issuer, store, clientWith } = await deploy(kit);
    const headers = async () => void (await client.forget({ all: true }));
    const client = clientWith({ issuers: [{ url: issuer.url, headers }] });
    expect([await statusOf(client, site.url), await heldIn(store)]).toEqual([200, 0]);
  });

  test("a route's own 401 costs one token, and leaves the others", async () => {
    const { site, origin, store, clientWith } = await deploy(kit);
    const [keyless] = (await origin.challenge()).header.split(',');
    site.answer = ({ headers }) => challenging(headers.has('authorization') ? 'Basic' : keyless)();
    await clientWith().prefetch(site.url);
    expect([await statusOf(clientWith(), site.url), await heldIn(store)]).toEqual([401, 2]);
  });

  test("the last tokens of an issuer's allowance come singly, and its refusals use up no limit", async () => {
    const allowance = ['one token'];
    const admit = (_, { count }) => count === 1 && allowance.pop() !== undefined;
    const { site, clientWith } = await deploy(kit, { issuer: { admit } });
    const client = clientWith({ perHour: 3 });
    expect(await statusOf(client, site.url)).toBe(200);
    for (let i = 0; i < 3; i++)
      expect(await errorOf(() => client.fetch(site.url))).toMatchObject({
        code: 'quota',
        message: expect.stringContaining('403'),
      });
  });
});

describe('whom it talks to', () => {
  test('an issuer that only a challenge names hears nothing, and the next challenge is answered', async () => {
    const { site, origin, ignored, clientWith } = await deploy(kit);
    const [stranger, { answer }] = [await listen(), site];
    const { header } = await kit.originWith({ issuerName: stranger.name, origins: [] }).challenge();
    site.answer = challenging(header);
    expect([await statusOf(clientWith(), site.url), ignored]).toEqual([
      401,
      [expect.stringContaining('not one of issuers')],
    ]);
    const both = challenging(`${header}, ${(await origin.challenge()).header}`);
    site.answer = (request) => (request.headers.has('authorization') ? answer(request) : both());
    expect([await statusOf(clientWith(), site.url), stranger.requests]).toEqual([200, []]);
  });

  test.each(['GET', 'POST'])("an issuer's redirect of a %s is not followed", async (method) => {
    const [{ site, issuer, clientWith }, elsewhere] = [await deploy(kit), await listen()];
    intercept(issuer, (request) => (request.method === method ? redirecting(elsewhere.url)() : undefined));
    expect([await codeOf(() => clientWith().fetch(site.url)), elsewhere.requests]).toEqual(['unavailable', []]);
  });

  test('a directory sends requests elsewhere only if the application allows that', async () => {
    const [{ site, issuer, clientWith }, elsewhere] = [await deploy(kit), await listen()];
    elsewhere.answer = issuer.answer;
    rewriteDirectory(issuer, (json) => ({ ...json, 'issuer-request-uri': `//${elsewhere.name}/request` }));
    expect([(await errorOf(() => clientWith().fetch(site.url))).message, elsewhere.requests]).toEqual([
      expect.stringContaining('requestOrigins'),
      [],
    ]);
    expect(
      await statusOf(clientWith({ issuers: [{ url: issuer.url, requestOrigins: [elsewhere.url] }] }), site.url),
    ).toBe(200);
  });

  test('a login goes only with the request for tokens', async () => {
    const { site, issuer, clientWith } = await deploy(kit, { origin: { issuerName: 'Issuer.Example:443' } });
    const seen = [];
    const spy = (request, init) => seen.push([init.credentials, init.referrerPolicy]) && fetch(request, init);
    const allowed = { url: issuer.url, name: 'issuer.example', headers: async () => ({ 'x-login': 'ada' }) };
    expect(await statusOf(clientWith({ issuers: [allowed], fetch: spy }), site.url)).toBe(200);
    expect([...site.requests, ...issuer.requests].map(({ headers }) => headers.get('x-login'))).toEqual([
      null,
      null,
      null,
      'ada',
    ]);
    expect(seen).toEqual(['omit', 'omit', 'same-origin', 'omit'].map((credentials) => [credentials, 'no-referrer']));
  });

  test.each(['http://issuer.example', 'https://issuer.example/path', 'https://user@issuer.example', 'file:///', 7])(
    'the issuer %s is refused',
    async (issuer) =>
      expect(await codeOf(() => pp.client({ issuers: [issuer], store: memoryStore() }))).toBe('invalid-argument'),
  );

  test('a directory that is no JSON, or too long, is refused', async () => {
    const { site, issuer, clientWith } = await deploy(kit);
    for (const [body, reason] of [
      ['<html>', /not JSON/],
      [' '.repeat(300_000), /the limit/],
    ]) {
      issuer.answer = () => new Response(body);
      expect((await errorOf(() => clientWith().fetch(site.url))).message).toMatch(reason);
    }
  });
});

describe('keys', () => {
  test('one that the directory lacks, has not started, or hides among many is not used', async () => {
    const named = { 'token-type': 2, 'token-key': base64(second.publicKey) };
    const filler = { 'token-type': 2, 'token-key': base64(first.publicKey) };
    for (const keys of [
      [filler],
      [{ ...named, 'not-before': Date.now() / 1000 + 3600 }],
      [filler, filler, filler, named],
    ]) {
      const { site, issuer, clientWith } = await deploy(kit, { origin: { keys: [second.key] } });
      rewriteDirectory(issuer, (json) => ({ ...json, 'token-keys': keys }));
      expect([await codeOf(() => clientWith().fetch(site.url)), posts(issuer)]).toEqual(['stale-key', []]);
    }
  });

  test('with pins no other is used, whatever the directory or the store holds', async () => {
    const { site, issuer, ignored, clientWith } = await deploy(kit);
    const pinning = ({ publicKey }) => clientWith({ issuers: [{ url: issuer.url, keys: [base64(publicKey)] }] });
    expect(await statusOf(pinning(first), site.url)).toBe(200);
    expect([await statusOf(pinning(second), site.url), ignored]).toEqual([
      401,
      [expect.stringContaining('not pinned')],
    ]);
    withoutKey(site);
    expect([await codeOf(() => pinning(second).fetch(site.url)), tokensAt(site).length]).toEqual(['stale-key', 1]);
  });

  test.each([
    ['named', () => {}],
    ['left out', withoutKey],
  ])('a client follows a rotation, with the key %s', async (_, shape) => {
    const { site, issuer, names, clientWith } = await deploy(kit);
    const client = clientWith();
    for (const { secretKey, key } of [first, second]) {
      issuer.answer = pp.issuer([secretKey], { mostTokens: 3 }).fetch;
      rewriteDirectory(issuer, (json) => ({
        ...json,
        'token-keys': [null, { 'token-type': 5 }, ...json['token-keys']],
      }));
      site.answer = kit.originWith({ ...names, keys: [key] }).guard(() => new Response());
      shape(site);
      expect(await statusOf(client, site.url)).toBe(200);
    }
  });

  test('the directory is kept as Cache-Control says, and fetched again after a failure', async () => {
    const { site, issuer, clientWith } = await deploy(kit);
    const headers = { 'cache-control': 'max-age=100', age: '40' };
    rewriteDirectory(issuer, (json) => json, headers);
    const client = clientWith({ batch: 1 });
    const readsAfter = (ms) => skip(ms) && client.fetch(site.url).then(() => reads(issuer));
    expect([await readsAfter(0), await readsAfter(59_000), await readsAfter(1000)]).toEqual([1, 1, 2]);
    let down = true;
    intercept(issuer, () => (down ? new Response(null, { status: 500 }) : undefined));
    expect(await codeOf(() => client.fetch(site.url))).toBe('unavailable');
    [down, headers['cache-control']] = [false, 'no-store'];
    expect([await readsAfter(0), await readsAfter(0)]).toEqual([4, 5]);
  });
});

describe('the request', () => {
  test('its body is sent again, in any form', async () => {
    const { site, clientWith } = await deploy(kit);
    const calls = [
      [site.url, { method: 'PUT', body: 'text' }],
      [new Request(site.url, { method: 'PUT', body: 'text' })],
      [new URL(site.url), { method: 'PUT', body: new Blob(['te', 'xt']).stream(), duplex: 'half' }],
    ];
    for (const given of calls) expect(await (await clientWith().fetch(...given)).text()).toBe('PUT text');
  });

  test("a site that relays another's challenge gets no token, also at the end of a redirect", async () => {
    const [{ site, issuer, origin, ignored, clientWith }, relay] = [await deploy(kit), await listen()];
    relay.answer = challenging((await origin.challenge()).header);
    site.answer = redirecting(relay.url);
    for (const { url } of [relay, site]) expect(await statusOf(clientWith(), url)).toBe(401);
    expect([ignored, issuer.requests]).toEqual([Array(2).fill(expect.stringContaining('not among its origins')), []]);
  });

  test('after a redirect only the challenger sees the token, and a POST is not repeated', async () => {
    const [{ site, ignored, clientWith }, front] = [await deploy(kit), await listen()];
    front.answer = redirecting(site.url, 303);
    expect(await statusOf(clientWith(), front.url, { headers: { cookie: 'for=front', 'x-kept': 'yes' } })).toBe(200);
    expect([front.requests.length, tokensAt(front)]).toEqual([1, []]);
    expect(site.requests.map(({ headers }) => [headers.get('cookie'), headers.get('x-kept')])).toEqual(
      Array(2).fill([null, 'yes']),
    );
    expect(await statusOf(clientWith(), front.url, { method: 'POST', body: 'order' })).toBe(401);
    expect([posts(front).length, ignored]).toEqual([1, [expect.stringContaining('was redirected')]]);
  });

  test('a redirect to plain HTTP on the port of HTTPS gets no token', async () => {
    const { origin, issuer, ignored, clientWith } = await deploy(kit, { origin: { origins: ['origin.example'] } });
    const response = challenging((await origin.challenge()).header)();
    Object.defineProperties(response, { redirected: { value: true }, url: { value: 'http://origin.example:443/' } });
    const fetch = vi.fn(async () => response);
    expect(await statusOf(clientWith({ issuers: [issuer.url], fetch }), 'https://other.example')).toBe(401);
    expect([fetch.mock.calls.length, ignored]).toEqual([1, [expect.stringContaining('not HTTPS')]]);
  });

  test('it leaves out the cache, unless the caller chooses one', async () => {
    const fetch = async (request, init) => new Response(new Request(request, init).cache);
    const client = pp.client({ issuers: ['issuer.example'], store: memoryStore(), fetch });
    const url = 'https://origin.example';
    const calls = [[url], [new Request(url)], [url, { cache: 'default' }], [new Request(url, { cache: 'reload' })]];
    const modes = await Promise.all(calls.map(async (given) => (await client.fetch(...given)).text()));
    expect(modes).toEqual(['no-store', 'no-store', 'default', 'reload']);
  });

  test('a token does not follow a redirect to another site', async () => {
    const [{ site, origin, clientWith }, next] = [await deploy(kit), await listen()];
    [site.answer, next.answer] = [origin.guard(redirecting(next.url)), () => new Response()];
    expect([await statusOf(clientWith(), site.url), next.requests.length, tokensAt(next)]).toEqual([200, 1, []]);
  });

  test('an abort ends the wait for the issuer, whose tokens are kept all the same', async () => {
    const { site, issuer, store, clientWith } = await deploy(kit);
    const controller = new AbortController();
    intercept(issuer, ({ method }) => (method === 'POST' ? controller.abort('enough') : undefined));
    await expect(clientWith().fetch(site.url, { signal: controller.signal })).rejects.toBe('enough');
    await vi.waitFor(async () => expect(await heldIn(store)).toBe(3), { timeout: 60_000 });
    expect(tokensAt(site)).toEqual([]);
  });
});
