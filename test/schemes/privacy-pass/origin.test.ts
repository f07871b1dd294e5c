// Challenges, and spending each token once.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { sqliteStore } from '../../../src/entries/stores.js';
import { codeOf, errorOf, flipped } from '../../support/basics.js';
import { collect } from '../../support/group.js';
import { base64, KITS, NAMES } from './support.js';

const [HOUR, DAY] = [3_600_000, 86_400_000];
const START = Date.UTC(2031, 0, 1);
const setClock = (ms) => vi.useFakeTimers({ toFake: ['Date'], now: START + ms });
afterEach(() => vi.useRealTimers());

const outcomeOf = (origin, ...given) =>
  origin.redeem(...given).then(
    () => 'spent',
    (error) => error.code ?? error,
  );
const spentIn = async (store) => (await collect(store.list('privacy-pass/spent/'))).length;

describe.each(KITS)('type $type', ({ pp, first, second, originWith, answer, tokenFor }) => {
  test('a token is spent once, in any spelling', async () => {
    const origin = originWith();
    const header = await answer(origin);
    await origin.redeem(header);
    for (const again of [
      header,
      header.replaceAll('"', ''),
      header.replace(/=*"$/, '", a=b').replace('Priv', 'priv'),
    ]) {
      expect(await outcomeOf(origin, again)).toBe('duplicate');
    }
    expect(await outcomeOf(origin, await answer(origin))).toBe('spent');
  });

  test('a forgery, another key and another challenge are refused, and write nothing', async () => {
    const store = memoryStore();
    const origin = originWith({ store });
    const token = await tokenFor((await origin.challenge()).challenge);
    const forged = pp.authorization(flipped(token, token.length - 1));
    expect(await outcomeOf(origin, forged)).toBe('invalid-signature');
    expect(await outcomeOf(origin, `PrivateToken token="${base64(token.subarray(0, -1))}"`)).toBe('malformed');
    expect(await outcomeOf(origin, await answer(origin, undefined, second))).toBe('stale-key');
    for (const other of [
      { origins: [] },
      { origins: ['other.example'] },
      { issuerName: 'other.example' },
      { context: 'window' },
    ]) {
      expect(await outcomeOf(origin, await answer(originWith(other)))).toBe('invalid-signature');
    }
    expect(await collect(store.list(''))).toEqual([]);
    expect(await outcomeOf(origin, pp.authorization(token))).toBe('spent');
  });

  test('a new key takes over at its time, and the old one is accepted until its end', async () => {
    setClock(0);
    const keys = [
      { key: first.key, notAfter: new Date(START + 2 * DAY) },
      { key: second.key, notBefore: new Date(START + DAY), notAfter: new Date(START + 3 * DAY) },
    ];
    const origin = originWith({ keys });
    const named = async () => pp.readChallenges((await origin.challenge()).header)[0].publicKey;
    const [early, late] = [await answer(origin), await answer(origin)];
    expect(await named()).toEqual(first.publicKey);
    expect(await outcomeOf(origin, await answer(origin, undefined, second))).toBe('spent');
    setClock(DAY);
    expect([await named(), await outcomeOf(origin, early)]).toEqual([second.publicKey, 'spent']);
    setClock(2 * DAY);
    expect(await outcomeOf(origin, late)).toBe('stale-key');
    setClock(3 * DAY);
    expect((await errorOf(named)).message).toMatch(/no key for this time/);
  });
});

const { pp, key, originWith, answer, tokenFor } = KITS[1];

test.each(['none', 'window', 'request'])('context %s: of racing servers on one database, one wins', async (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'veilsig-pass-'));
  const handles = [0, 1].map(() => new Database(join(folder, 'spent.db')));
  onTestFinished(() => {
    for (const handle of handles) handle.close();
    rmSync(folder, { recursive: true });
  });
  const origins = handles.map((handle) => originWith({ context, store: sqliteStore(handle) }));
  const header = await answer(origins[0]);
  const outcomes = await Promise.all([1, 0, 1, 0].map((i) => outcomeOf(origins[i], header)));
  expect(outcomes.sort()).toEqual(['duplicate', 'duplicate', 'duplicate', 'spent']);
});

test('without an end, a spent token is remembered for ever', async () => {
  setClock(0);
  const origin = originWith();
  const header = await answer(origin);
  await origin.redeem(header);
  setClock(10_000 * DAY);
  expect(await outcomeOf(origin, header)).toBe('duplicate');
});

test('spent tokens are forgotten after their key, whose end nobody can then put off', async () => {
  setClock(0);
  const store = memoryStore();
  const endingAt = (days) => originWith({ store, keys: [{ key, notAfter: days && new Date(START + days * DAY) }] });
  const header = await answer(endingAt(1));
  await endingAt(1).redeem(header);
  setClock(DAY - 1);
  expect(await outcomeOf(endingAt(1), header)).toBe('duplicate');
  setClock(3 * DAY);
  expect(await spentIn(store)).toBe(0);
  for (const days of [1, 10, undefined]) expect(await outcomeOf(endingAt(days), header)).toBe('stale-key');
});

test('a key whose end was put off in vain is not asked for again', async () => {
  setClock(0);
  const [store, errors, { second }] = [memoryStore(), [], KITS[1]];
  const early = originWith({ store, keys: [{ key, notAfter: new Date(START + DAY) }] });
  await early.redeem(await answer(early));
  const headers = { authorization: await answer(early) };
  setClock(2 * DAY);
  const guardWith = (keys) =>
    originWith({ store, keys }).guard(expect.unreachable, { onError: ({ message }) => errors.push(message) });
  const request = new Request('https://origin.example', { headers });
  const moved = await guardWith([key, second.key])(request);
  expect(pp.readChallenges(moved.headers.get('www-authenticate'))[0].publicKey).toEqual(second.publicKey);
  expect([(await guardWith([key])(request)).status, errors]).toEqual([503, [expect.stringContaining('first had')]]);
});

test("a window's challenge is the same on all servers, lasts through the next window, and is then forgotten", async () => {
  setClock(HOUR - 1);
  const store = memoryStore();
  const [a, b] = [0, 1].map(() => originWith({ store, context: 'window' }));
  const [made, same] = await Promise.all([a.challenge(), b.challenge()]);
  expect([same, made.header]).toEqual([made, expect.stringContaining('max-age="3600"')]);
  expect((await originWith({ context: 'window' }).challenge()).challenge).not.toEqual(made.challenge);
  const [early, late] = [await answer(a), await answer(a)];
  await b.redeem(early);
  setClock(2 * HOUR - 1);
  expect((await a.challenge()).challenge).not.toEqual(made.challenge);
  expect(await outcomeOf(a, early)).toBe('duplicate');
  setClock(2 * HOUR);
  expect(await outcomeOf(a, late)).toBe('invalid-signature');
  const ahead = await answer(a);
  setClock(2 * HOUR - 1);
  expect([await outcomeOf(b, ahead), await outcomeOf(b, late)]).toEqual(['spent', 'spent']);
  setClock(5 * HOUR);
  expect(await collect(store.list(''))).toEqual([]);
});

test("one request's challenge takes one token, at its own origin and within its age", async () => {
  setClock(0);
  const store = memoryStore();
  const origin = originWith({ store, context: 'request', maxAge: 10 });
  const { challenge } = await origin.challenge();
  const [one, two] = [pp.authorization(await tokenFor(challenge)), pp.authorization(await tokenFor(challenge))];
  const late = await answer(origin);
  const neighbour = originWith({ store, context: 'request', maxAge: 10, origins: ['other.example'] });
  expect(await outcomeOf(neighbour, one)).toBe('invalid-signature');
  expect([await outcomeOf(origin, one), await outcomeOf(origin, two)]).toEqual(['spent', 'duplicate']);
  setClock(10_000);
  expect(await outcomeOf(origin, late)).toBe('invalid-signature');
});

test.each(['none', 'window', 'request'])(
  'context %s: a bound token serves only under the same bind',
  async (context) => {
    const origin = originWith({ context });
    const header = await answer(origin, { bind: 'network a' });
    for (const bind of [undefined, '', 'network b'])
      expect(await outcomeOf(origin, header, { bind })).toBe('invalid-signature');
    expect(await outcomeOf(origin, await answer(origin), { bind: 'network a' })).toBe('invalid-signature');
    expect(await outcomeOf(origin, header, { bind: 'network a' })).toBe('spent');
  },
);

test('a store that has lost its records takes no token', async () => {
  const store = memoryStore();
  const origin = originWith({ store });
  const header = await answer(origin);
  await origin.redeem(header);
  for (const entry of await collect(store.list(''))) await store.remove(...entry);
  expect((await errorOf(() => origin.redeem(header))).message).toMatch(/lost records/);
});

test('grease adds a challenge of a reserved type, which a client skips', async () => {
  const { header, challenge } = await originWith({ grease: 1 }).challenge();
  const types = [...header.matchAll(/challenge="(.*?)"/g)].map(([, text]) =>
    Buffer.from(text, 'base64url').toString('hex', 0, 2),
  );
  const reserved = '0000 02aa 1132 2e96 3cd3 4473 5a63 6d32 7f3f 8d07 916b a6a4 beab c3f3 da42 e944 f057';
  expect(types).toEqual(['0002', expect.toBeOneOf(reserved.split(' '))]);
  expect(pp.readChallenges(header).map((found) => found.challenge)).toEqual([challenge]);
});

test('a guard gives 401 with a challenge, or 503 for a failing store, and runs its route only for a token', async () => {
  const [store, errors, route] = [memoryStore(), [], vi.fn((_, extra) => new Response(extra))];
  const origin = originWith({ store });
  const guarded = origin.guard(route, {
    bind: ({ headers }) => headers.get('x-network'),
    onError: (error) => errors.push(error),
  });
  const get = (authorization?) =>
    guarded(
      new Request('https://origin.example', { headers: { 'x-network': 'a', ...(authorization && { authorization }) } }),
      'served',
    );
  const { header } = await origin.challenge({ bind: 'a' });
  const paid = await answer(origin, { bind: 'a' });
  expect(await (await get(paid)).text()).toBe('served');
  for (const bad of [undefined, paid, 'PrivateToken token=AAAA', 'x'.repeat(70_000), await answer(origin)]) {
    const { status, headers } = await get(bad);
    expect([status, headers.get('www-authenticate'), headers.get('cache-control')]).toEqual([401, header, 'no-store']);
  }
  store.add = () => Promise.reject(new Error('db.internal is down'));
  const failed = await get(await answer(origin, { bind: 'a' }));
  expect([failed.status, await failed.text()]).toEqual([503, expect.not.stringContaining('db.internal')]);
  expect([errors.length, route.mock.calls.length]).toEqual([1, 1]);
});

test.each([
  { issuerName: 'https://issuer.example' },
  { issuerName: 'user@issuer.example' },
  { origins: ['a.example,b.example'] },
  { origins: NAMES.origins[0] },
  { origins: undefined },
  { store: undefined },
  { maxAge: 60 },
  { grease: true },
])('an origin with %o is refused', async (options) => {
  expect(await codeOf(() => originWith(options))).toBe('invalid-argument');
});
