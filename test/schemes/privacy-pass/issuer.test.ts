// The issuer's two routes.
import { describe, expect, test } from 'vitest';
import { codeOf } from '../../support/basics.js';
import { base64, DIRECTORY, joined, KITS } from './support.js';

const SITE = 'https://issuer.example';
const post = (body, kind = '', { path = '/request', ...headers } = {}) =>
  new Request(SITE + path, {
    ...{ method: 'POST', body, duplex: 'half' },
    headers: { 'content-type': `application/private-token-${kind}request`, ...headers },
  });
const bytesOf = async (response) => new Uint8Array(await response.arrayBuffer());
const inHours = (hours) => new Date(1000 * Math.floor(Date.now() / 1000 + 3600 * hours));

describe.each(KITS)('type $type', ({ type, pp, key, secretKey, publicKey, second, challenge }) => {
  const fresh = () => pp.request(challenge, publicKey).request;

  test('the directory lists the newest key first, and none that has ended', async () => {
    const notBefore = inHours(2);
    const response = await pp
      .issuer([secretKey, { key: second.secretKey, notBefore }])
      .fetch(new Request(SITE + DIRECTORY));
    expect(Object.fromEntries(response.headers)).toMatchObject({
      'content-type': 'application/private-token-issuer-directory',
      'cache-control': 'public, max-age=3600',
      'access-control-allow-origin': '*',
    });
    expect(await response.json()).toEqual({
      'issuer-request-uri': '/request',
      'token-keys': [
        { 'token-type': type, 'token-key': base64(second.publicKey), 'not-before': notBefore / 1000 },
        { 'token-type': type, 'token-key': base64(publicKey) },
      ],
    });
    const later = pp.issuer([{ key: secretKey, notAfter: inHours(-1) }, second.secretKey]);
    const fetch = (url, init) => later.fetch(new Request(url, init));
    expect(await pp.directory('issuer.example', { fetch })).toEqual([{ key: second.publicKey }]);
    expect((await later.fetch(post(fresh()))).status).toBe(422);
    expect(await codeOf(() => pp.issuer([{ key: secretKey, notBefore: 1_800_000_000 }]))).toBe('invalid-argument');
  });

  test('a request gets its response, and anything else the status that says why not', async () => {
    const { fetch } = pp.issuer([secretKey], { requestUri: `${SITE}/tokens` });
    const at = { path: '/tokens' };
    const { request, state } = pp.request(challenge, publicKey);
    const response = await fetch(post(request, '', at));
    expect([response.status, response.headers.get('content-type')]).toEqual([
      200,
      'application/private-token-response',
    ]);
    expect(pp.verify(key, pp.finalize(state, await bytesOf(response)), challenge)).toBe(true);
    const bodies = [
      joined(request, [0]),
      request.with(1, 5),
      request.with(2, request[2] ^ 1),
      request.slice().fill(255, 3),
      null,
    ];
    for (const body of bodies) expect((await fetch(post(body, '', at))).status).toBe(422);
    const others = [
      post(request, 'other-', at),
      post(request),
      new Request(`${SITE}/tokens`),
      post(request, '', { path: DIRECTORY }),
    ];
    expect(await Promise.all(others.map(async (one) => (await fetch(one)).status))).toEqual([415, 404, 405, 405]);
  });

  test('admit is charged for each token that a key can give, and only true admits', async () => {
    const [counts, errors] = [[], []];
    const admit = (request, { count }) => counts.push(count) && JSON.parse(request.headers.get('x-verdict'));
    const { fetch } = pp.issuer([secretKey], { admit, onError: (error) => errors.push(error.message) });
    const stranger = pp.request(challenge, second.publicKey).request;
    const statusOf = async (requests, verdict = 'true') =>
      (await fetch(post(pp.joinRequests(requests), 'generic-batch-', { 'x-verdict': verdict }))).status;
    expect(await statusOf([fresh(), fresh(), fresh()])).toBe(200);
    expect(await statusOf([fresh(), stranger, fresh()])).toBe(206);
    expect(await statusOf([stranger])).toBe(400);
    expect(await statusOf([fresh()], 'false')).toBe(403);
    expect(await statusOf([fresh()], '{"allowed":false}')).toBe(503);
    expect(await statusOf([fresh()], 'secret detail')).toBe(503);
    expect(counts).toEqual([3, 2, 1, 1, 1]);
    expect(errors).toEqual([expect.stringMatching(/true or false/), expect.stringMatching(/JSON/)]);
  });

  test('without admit a request is one token, unless mostTokens says otherwise', async () => {
    const batch = () => post(pp.joinRequests([fresh(), fresh()]), 'generic-batch-');
    const refused = await pp.issuer([secretKey]).fetch(batch());
    expect([refused.status, (await refused.json()).message]).toEqual([422, expect.stringContaining('mostTokens is 1')]);
    expect((await pp.issuer([secretKey], { mostTokens: 2 }).fetch(batch())).status).toBe(200);
  });
});

const [{ pp, secretKey, publicKey, challenge }, TWO] = KITS;

test('an endless body is refused after its first pieces, and a long one unread', async () => {
  let pulls = 0;
  const endless = () =>
    new ReadableStream({ pull: (stream) => stream.enqueue(new Uint8Array(200).fill(++pulls)) }, { highWaterMark: 0 });
  const { fetch } = pp.issuer([secretKey], { admit: () => expect.unreachable() });
  expect([(await fetch(post(endless(), '', { 'content-length': '1000000' }))).status, pulls]).toEqual([422, 0]);
  expect([(await fetch(post(endless()))).status, pulls]).toEqual([422, 2]);
});

test('one issuer serves both types, and an amortized batch is charged by its points', async () => {
  const counts = [];
  const { fetch } = TWO.pp.issuer([TWO.secretKey], {
    others: [pp.issuer([secretKey])],
    admit: (_, { count }) => counts.push(count) > 0,
  });
  const { 'token-keys': keys } = await (await fetch(new Request(SITE + DIRECTORY))).json();
  expect(keys.map((key) => key['token-type'])).toEqual([2, 1]);
  const { request, state } = pp.requestAmortized(challenge, publicKey, 5);
  const response = await fetch(post(request, 'amortized-batch-'));
  expect(response.headers.get('content-type')).toBe('application/private-token-amortized-batch-response');
  expect([pp.finalizeAmortized(state, await bytesOf(response)).length, counts]).toEqual([5, [5]]);
});

test('only the pages of cors may read a response', async () => {
  const { fetch } = pp.issuer([secretKey], { cors: ['https://app.example'] });
  const allowed = async (origin) =>
    (await fetch(new Request(`${SITE}/request`, { method: 'OPTIONS', headers: { origin } }))).headers.get(
      'access-control-allow-origin',
    );
  expect([await allowed('https://app.example'), await allowed('https://other.example')]).toEqual([
    'https://app.example',
    null,
  ]);
});
