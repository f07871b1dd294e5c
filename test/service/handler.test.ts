import { afterEach, expect, test, vi } from 'vitest';
import { inspect, memoryStore } from '../../src/entries/index.js';
import { handler } from '../../src/entries/service.js';
import { codeOf } from '../support/basics.js';
import { backupOf, collect } from '../support/group.js';
import { ATTRIBUTES, createService } from '../support/membership.js';
import { watchedPool } from '../workers/support.js';
import { atNoon, createSite, DAY, losing, MINUTE, scheme, URL } from './support.js';

afterEach(() => vi.useRealTimers());

const get = (site, route, headers?) => site.handle(new Request(`${URL}/${route}`, { headers }));
const outcomeOf = async (answer) => [(await answer).status, (await (await answer).json()).code];

/** The body that a client would post, which has not arrived. */
async function unsent(site, member, ...post) {
  const bodies = [];
  site.network = losing('request', ({ route, body }) => route === 'messages' && bodies.push(body));
  await member.discard((await member.post(...post)).key);
  return bodies[0];
}

test('posting needs no issuer key, and a revocation binds at once', async () => {
  const site = await createSite();
  const [ada, bob] = [await site.member('ada'), await site.member('bob')];
  site.start({ issuerKey: undefined });
  const body = await unsent(site, bob, 'late');
  await site.group.issuer.revoke({ names: ['bob'] });
  expect(await outcomeOf(site.post('messages', body))).toEqual([409, 'stale-signature']);
  expect((await ada.post('hello')).status).toBe('sent');
  expect(await outcomeOf(site.post('joins', {}))).toEqual([404, 'unavailable']);
  expect(await site.handle.revision()).toBe(1);
});

test('in a pool, a bad request fails alone', async () => {
  const site = await createSite({ pool: (await watchedPool({ size: 1 })).pool });
  const body = await unsent(site, await site.member('ada'), 'hello', { link: 'a', disclose: { dept: 'law' } });
  const bodies = [
    { disclose: { floor: '3' } },
    { message: '\ud800' },
    { link: 'b' },
    { disclose: { dept: 'art' } },
    {},
    {},
  ];
  const answers = await Promise.all(bodies.map((change) => site.post('messages', { ...body, ...change })));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 201, 400, 400, 403, 403]);
});

test('bad requests get a refusal that names the cause', async () => {
  const site = await createSite();
  const body = await unsent(site, await site.member('ada'), 'hello');
  const endless = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(65_536)) });
  const streamed = { method: 'POST', body: endless, duplex: 'half', headers: { 'content-type': 'application/json' } };
  const cases = [
    [site.post('messages', '{'), 400, 'malformed'],
    [site.post('messages', '[]'), 400, 'invalid-argument'],
    [site.post('messages', 'null'), 400, 'invalid-argument'],
    [site.post('messages', body, { 'content-type': 'text/plain' }), 400, 'invalid-argument'],
    [site.post('messages', body, { 'content-length': '9999999' }), 413, 'too-large'],
    [site.handle(new Request(`${URL}/messages`, streamed)), 413, 'too-large'],
    [site.post('messages', { ...body, message: 'x'.repeat(16_385) }), 413, 'too-large'],
    [site.post('messages', { ...body, disclose: { dept: { a: 1 } } }), 400, 'invalid-argument'],
    [site.post('messages', { ...body, ticket: 'veilsig' }), 400, 'malformed'],
    ...['2999-01-01', '2001-01-01', `${body.period}/..`, 'ever', ''].map((period) => [
      site.post('messages', { ...body, period }),
      400,
      'invalid-argument',
    ]),
    [site.post('joins', { request: body.ticket }), 400, 'wrong-kind'],
    [site.post('refreshes', { name: 'ada', proof: 'xyz' }), 400, 'malformed'],
    [site.post('invitations', {}), 403, 'invitation'],
    [get(site, 'updates?since=-1'), 400, 'invalid-argument'],
    [get(site, 'messages'), 404, 'unavailable'],
    [get(site, 'constructor'), 404, 'unavailable'],
  ];
  for (const [i, [answer, ...expected]] of cases.entries()) expect(await outcomeOf(answer), `${i}`).toEqual(expected);
  expect([await site.texts(), site.errors]).toEqual([[], []]);
});

test("a client's higher limit gains it nothing", async () => {
  const site = await createSite();
  const ada = await site.member('ada', { policy: { topic: 'reports', limit: 6 } });
  await Promise.allSettled([...'abcdef'].map((text) => ada.post(text)));
  expect(await site.texts()).toHaveLength(3);
});

test('a refresh goes only to its own device, and the refusal does not say who is a member', async () => {
  const site = await createSite();
  const ada = await site.member('ada');
  await site.member('bob');
  await site.group.rotate();
  await ada.sync();
  const { body } = site.seen.find(({ route }) => route === 'refreshes');
  expect(await outcomeOf(site.post('refreshes', { ...body, name: 'bob' }))).toEqual([400, 'invalid-proof']);
  await site.group.issuer.revoke({ names: ['ada'] });
  const revoked = await (await site.post('refreshes', body)).text();
  await site.member('ada');
  expect(await (await site.post('refreshes', body)).text()).toBe(revoked);
  expect(JSON.parse(revoked).code).toBe('revoked');
});

test('an issuer key that has ended is our fault, and not shown', async () => {
  const site = await createSite();
  site.start({ issuerKey: site.group.issuerKey });
  await site.member('ada');
  await site.group.rotate();
  expect(await codeOf(() => site.member('bob'))).toBe('unavailable');
  expect(site.errors[0].message).toMatch(/generation 0/);
});

test('updates have only what is missing, and the whole key can be had as text', async () => {
  const site = await createSite();
  for (let i = 0; i < 20; i++) await site.group.issuer.revoke({ names: [], checkpoint: new Uint8Array(32).fill(i) });
  const sizes = await Promise.all(
    [20, 19, 0].map(async (since) => (await (await get(site, `updates?since=${since}`)).arrayBuffer()).byteLength),
  );
  expect(sizes).toEqual([8, sizes[1], 8 + 20 * (sizes[1] - 8)]);
  expect(sizes[1]).toBeLessThan(600);
  expect(inspect(await (await get(site, 'group-key')).text()).revision).toBe(20);
});

test('onMessage runs until it has returned once, and screen refuses before a slot is spent', async () => {
  const seen = [];
  const onMessage = ({ id }) => (seen.push(id) === 1 ? Promise.reject(new Error('password=hunter2')) : undefined);
  let strict = false;
  const site = await createSite({
    onMessage,
    screen: ({ disclose }) => (strict || !disclose?.dept ? 'show your department' : undefined),
  });
  const ada = await site.member('ada');
  await expect(ada.post('a')).rejects.toThrow('show your department');
  const body = await unsent(site, ada, 'b', { disclose: { dept: 'law' } });
  expect(await (await site.post('messages', body)).text()).not.toMatch(/hunter2/);
  strict = true;
  expect([(await site.post('messages', body)).status, (await site.post('messages', body)).status]).toEqual([200, 200]);
  expect(seen).toEqual([seen[0], seen[0]]);
  expect([await site.texts(), site.errors.length]).toEqual([['b'], 1]);
});

test('messages in a store of their own outlast a restore of the books, during which nothing is accepted', async () => {
  const site = await createSite({ messages: memoryStore() });
  const [ada] = [await site.member('ada'), await site.member('bob')];
  const rollBack = await backupOf(site.group.store);
  const published = await site.group.issuer.revoke({ names: ['bob'] });
  await ada.post('before');
  await rollBack();
  expect(await ada.post('during')).toMatchObject({ status: 'waiting', reason: 'unavailable' });
  expect(await codeOf(site.handle.revision)).toBe('unavailable');
  await (await site.group.fork(site.group.store)).issuer.restore(published);
  await ada.sync();
  expect(await site.texts()).toEqual(['before', 'during']);
});

test('a store that has lost messages takes no more', async () => {
  const messages = memoryStore();
  const site = await createSite({ messages });
  const [ada, rollBack] = [await site.member('ada'), await backupOf(messages)];
  await ada.post('a');
  await rollBack();
  expect((await ada.post('b')).status).toBe('waiting');
  expect(site.errors[0].message).toMatch(/lost records/);
});

test.each([
  ['hour', '2027-01-06T09'],
  ['week', '2027-01-04'],
  ['ever', 'ever'],
])('the period of a Wednesday morning, per %s, is %s', async (per, period) => {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.parse('2027-01-06T09:30Z') });
  const site = await createSite({ policy: { per } });
  await (await site.member('ada', { policy: { per } })).post('a');
  expect(await collect(site.handle.messages({ period }))).toMatchObject([{ period }]);
});

test("keepDays deletes a period's messages at one time, which dates none, and a retry is then refused", async () => {
  const [later, messages] = [atNoon(), memoryStore()];
  const ends = new Set();
  const add = (key, value, { ttlMs }) => ends.add(Date.now() + ttlMs) && messages.add(key, value, { ttlMs });
  const site = await createSite({ keepDays: 2, messages: { ...messages, add }, onMessage() {} });
  const ada = await site.member('ada');
  await ada.post('a');
  later(7 * MINUTE);
  await ada.post('b');
  expect([...ends]).toEqual(['2027-01-05T13:10Z', '2027-01-08'].map(Date.parse)); // the first is the hour's secret
  later(2.5 * DAY);
  expect([await site.texts(), (await site.post('messages', site.seen.at(-1).body)).status]).toEqual([[], 400]);
});

test('requests beyond mostWaiting are turned away, and only listed origins are let in', async () => {
  const site = await createSite({ mostWaiting: 2, origins: ['https://app.example'] });
  const answers = await Promise.all(
    ['https://app.example', 'https://evil.example', 'null'].map((origin) => get(site, 'updates', { origin })),
  );
  expect(answers.map(({ status, headers }) => [status, headers.get('access-control-allow-origin')])).toEqual([
    [200, 'https://app.example'],
    [200, null],
    [503, null],
  ]);
});

test('bad options are refused at once, and keys of two groups on first use', async () => {
  const [{ groupKey, store, issuerKey }, other] = [await createService(scheme), await createService(scheme)];
  const bad = [
    { limit: 3 },
    { store: undefined },
    { keepDays: 0 },
    { keepDays: 9, policy: { per: 'ever' } },
    { origins: ['*'] },
    { enrol: () => {} },
    { pool: Promise.resolve() },
    { screen: 'x' },
  ];
  for (const one of bad)
    expect(await codeOf(() => handler({ groupKey, store, ...one })), JSON.stringify(one)).toBe('invalid-argument');
  expect(await codeOf(() => handler({ groupKey: issuerKey, store }))).toBe('wrong-kind');
  const site = await createSite({ issuerKey: other.issuerKey, enrol: () => ({ name: 'ada', attributes: ATTRIBUTES }) });
  expect(await outcomeOf(site.post('invitations', {}))).toEqual([503, 'unavailable']);
  expect(site.errors[0].message).toMatch(/another group/);
});
