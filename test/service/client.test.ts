import { afterEach, describe, expect, test, vi } from 'vitest';
import { memoryStore } from '../../src/entries/index.js';
import { codeOf, errorOf } from '../support/basics.js';
import { backupOf, collect, contentsOf } from '../support/group.js';
import { ATTRIBUTES } from '../support/membership.js';
import { atNoon, createSite, DAY, isPost, losing, MINUTE, scheme, URL } from './support.js';

afterEach(() => vi.useRealTimers());

test('a member joins, posts up to the limit, and can be opened from what is kept', async () => {
  const later = atNoon();
  const site = await createSite();
  const ada = await site.member('ada');
  expect(await ada.member()).toMatchObject({ name: 'ada', attributes: ATTRIBUTES });
  const shown = { link: 'thread', disclose: { dept: 'law' } };
  const receipts = [await ada.post('+1', shown), await ada.post('+1', shown), await ada.post('=plain <b>')];
  expect(receipts[0].pseudonym).toBe(receipts[1].pseudonym);
  expect(await codeOf(() => ada.post('a fourth'))).toBe('quota');
  expect([await site.texts(), await ada.outbox()]).toEqual([['+1', '+1', '=plain <b>'], []]);

  const { signature, message, scope, link, disclose, period } = await site.handle.message(receipts[0].id);
  expect({ link, disclose, period }).toEqual({ ...shown, period: '2027-01-05' });
  expect((await site.group.open(signature, message, { scope, link, disclose })).identity).toBe(
    (await ada.member()).identity,
  );
  const checkpoint = await scheme.checkpoint(site.group.groupKey, site.handle.messages());
  const ended = await site.group.issuer.revoke({ names: [], checkpoint });
  expect((await collect(scheme.audit([ended], site.handle.messages))).map(({ ok }) => ok)).toEqual([true, true, true]);
  later(DAY);
  expect((await ada.post('tomorrow')).status).toBe('sent');
});

test('only the request for an invitation has cookies, and a message has nothing of its author', async () => {
  const site = await createSite({ enrol: () => ({ name: 'ada', attributes: ATTRIBUTES }) });
  const ada = site.tab();
  await ada.join({ recoveryKey: await ada.recoveryKeygen() });
  await site.group.rotate();
  await ada.post('hello', { key: 'draft-1' });
  expect(site.seen.filter(({ init }) => init.credentials !== 'omit').map(({ route }) => route)).toEqual([
    'invitations',
  ]);
  expect(site.seen.every(({ init }) => init.referrerPolicy === 'no-referrer' && init.cache === 'no-store')).toBe(true);
  expect(Object.keys(site.seen.find(isPost).body)).toEqual(['message', 'period', 'ticket']);
});

describe.each(['request', 'answer'])('with a lost %s', (what) => {
  test.each(['invitations', 'group-key', 'joins', 'spent-tags'])(
    'to %s, a join goes on after a reload',
    async (route) => {
      const site = await createSite({ enrol: () => ({ name: 'ada', attributes: ATTRIBUTES }) });
      await (await site.member('ada')).post('first');
      await site.group.issuer.revoke({ names: ['ada'] });
      const [first, recoveryKey] = [site.tab(), site.group.recoveryKeys.ada];
      site.network = losing(what, (call) => call.route === route);
      expect(await codeOf(() => first.join({ recoveryKey }))).toBe('unavailable');

      const reloaded = site.tab(first.store);
      await reloaded.sync();
      expect(await reloaded.member()).toEqual(['joins', 'spent-tags'].includes(route) ? expect.anything() : undefined);
      await reloaded.join({ recoveryKey });
      site.routes();
      await reloaded.post('second');
      await reloaded.post('third');
      expect(await codeOf(() => reloaded.post('fourth'))).toBe('quota');
      expect(site.routes().filter((one) => one !== 'updates')).toEqual(['messages', 'messages']);
    },
  );

  test.each(['updates', 'refreshes', 'messages'])('to %s, a message arrives once after a reload', async (route) => {
    const site = await createSite();
    const ada = await site.member('ada');
    await site.group.rotate();
    site.network = losing(what, (call) => call.route === route);
    const { key, ...receipt } = await ada.post('hello');
    expect(receipt).toEqual({ status: 'waiting', reason: 'unavailable' });
    const reloaded = site.tab(ada.store);
    expect(await reloaded.outbox()).toEqual([{ key, message: 'hello' }]);
    expect(await reloaded.sync()).toMatchObject([{ key, status: 'sent' }]);
    expect([await site.texts(), await reloaded.sync()]).toEqual([['hello'], []]);
    expect(new Set(site.seen.filter(isPost).map(({ body }) => body.ticket)).size).toBe(1);
  });

  test.each(['a revocation', 'a rotation', 'midnight', 'a month and a revocation'])(
    'and then %s, it arrives once',
    async (event) => {
      const later = atNoon();
      const site = await createSite();
      const [ada] = [await site.member('ada'), await site.member('bob')];
      site.network = losing(what, isPost);
      await ada.post('hello');
      const late = site.seen.at(-1);
      if (event.endsWith('revocation')) await site.group.issuer.revoke({ names: ['bob'] });
      if (event === 'a rotation') await site.group.rotate();
      later(event === 'midnight' ? DAY : event.includes('month') ? 30 * DAY : 0);
      expect(await ada.sync()).toMatchObject([{ status: 'sent' }]);
      if (isPost(late)) await site.post('messages', late.body);
      expect(await site.texts()).toEqual(['hello']);
    },
  );
});

test('a ticket that is still under way when its period ends cannot arrive beside its successor', async () => {
  const later = atNoon();
  let release: () => void;
  const site = await createSite({
    screen: () =>
      release
        ? undefined
        : new Promise((resolve) => {
            release = resolve;
          }),
  });
  const ada = await site.member('ada');
  const slow = ada.post('hello');
  await vi.waitUntil(() => release);
  later(DAY);
  expect(await site.tab(ada.store).sync()).toMatchObject([{ status: 'sent' }]);
  release();
  expect((await slow).status).toBe('sent');
  expect(await site.texts()).toEqual(['hello']);
});

test('a store that fails at any write of a join and a post loses and doubles nothing', async () => {
  const site = await createSite();
  for (let failing = 0, failed = true; failed; failing++) {
    const [store, how] = [memoryStore(), await site.invite(`m${failing}`)];
    let writes = 0;
    const write =
      (method) =>
      async (...given) =>
        writes++ >= failing ? Promise.reject(new Error('gone')) : store[method](...given);
    const doomed = site.tab({ ...store, add: write('add'), remove: write('remove') });
    await doomed
      .join(how)
      .then(() => doomed.post(`m${failing}`, { key: 'k' }))
      .catch(() => {});
    failed = writes > failing;
    const reloaded = site.tab(store);
    await reloaded.join(how);
    await reloaded.post(`m${failing}`, { key: 'k' });
    await reloaded.sync();
    expect((await site.texts()).filter((text) => text === `m${failing}`)).toHaveLength(1);
    expect(await reloaded.outbox()).toEqual([]);
    expect([(await reloaded.post('b')).status, (await reloaded.post('c')).status]).toEqual(['sent', 'sent']);
  }
});

test('two tabs make one member, send a waiting message once, and share the limit', async () => {
  const site = await createSite();
  const [store, how] = [memoryStore(), await site.invite('ada')];
  const tabs = [site.tab(store), site.tab(store)];
  const [first, second] = await Promise.all(tabs.map((tab) => tab.join(how)));
  expect(first).toEqual(second);
  site.network = losing('request', isPost);
  await tabs[0].post('waiting');
  await Promise.all(tabs.map((tab) => tab.sync()));
  const outcomes = await Promise.allSettled(['a', 'b', 'c', 'd'].map((text, i) => tabs[i % 2].post(text)));
  expect(outcomes.map((one) => one.value?.status ?? one.reason.code).sort()).toEqual([
    'quota',
    'quota',
    'sent',
    'sent',
  ]);
  expect(await site.texts()).toHaveLength(3);
  expect(site.routes()).not.toContain('spent-tags');
});

test('a new device whose earlier join a restore lost shows no tag twice, and a newcomer fetches no tags', async () => {
  const site = await createSite({ messages: memoryStore() });
  const rollBack = await backupOf(site.group.store);
  await (await site.member('ada')).post('first');
  await rollBack();
  Object.assign(site.group, await (await site.group.fork(site.group.store)).rotate());
  site.group.issuer = scheme.issuer(site.group.issuerKey, { store: site.group.store });
  site.start();
  const recovered = await site.member('ada');
  site.routes();
  for (const text of ['second', 'third']) await recovered.post(text);
  expect(await codeOf(() => recovered.post('fourth'))).toBe('quota');
  expect(site.routes().filter((route) => route !== 'updates')).toEqual(['messages', 'messages']);

  const bob = site.tab();
  await bob.join({ ...(await site.invite('bob')), recoveryKey: await bob.recoveryKeygen() });
  expect(site.routes()).not.toContain('spent-tags');
});

test('a message that is stored just after its epoch has ended joins the spent tags', async () => {
  const later = atNoon();
  const ask = async () => (await (await site.fetch(`${URL}/spent-tags`)).json())['2027-01-05'];
  async function screen() {
    await site.group.issuer.revoke({ names: ['ada'] });
    expect(await ask()).toEqual([]);
  }
  const site = await createSite({ screen });
  const { id } = await (await site.member('ada')).post('late');
  later(MINUTE);
  expect(await ask()).toEqual([id.split('.')[1]]);
});

test('a copied key cannot pass the limit, and its message moves to a free slot', async () => {
  const site = await createSite();
  const ada = await site.member('ada');
  const copy = memoryStore();
  for (const [key, value] of await contentsOf(ada.store)) await copy.add(key, value);
  await ada.post('a');
  await ada.post('b');
  expect((await site.tab(copy).post('c')).status).toBe('sent');
  expect(await codeOf(() => ada.post('d'))).toBe('quota');
  expect(await site.texts()).toEqual(['a', 'b', 'c']);
});

test.each([0, 7])('by default, a copy that meets a taken slot shows no second tag, with %i listed', async (listed) => {
  const later = atNoon();
  const policy = { limit: 8 };
  const site = await createSite({ policy });
  const ada = await site.member('ada', { policy });
  const copy = site.tab(memoryStore(), { policy, pauseMs: undefined });
  for (const [key, value] of await contentsOf(ada.store)) await copy.store.add(key, value);
  for (let slot = 0; slot < policy.limit; slot++) {
    if (slot === listed) later(120 * MINUTE);
    await ada.post(`${slot}`);
  }
  site.routes();
  for (const text of ['a', 'b']) expect(await copy.post(text)).toMatchObject({ reason: 'pause' });
  const reasons = [];
  for (let round = 0; round < 7; round++) {
    later(20 * MINUTE);
    reasons.push(...(await copy.sync()).map(({ reason }) => reason));
  }
  expect([reasons[0], reasons.includes('quota')]).toEqual(['pause', true]);
  expect(new Set(site.seen.filter(isPost).map(({ body }) => body.ticket)).size).toBe(1);
});

test('the spent tags change only with the hour and the epoch, alike on every server', async () => {
  const later = atNoon();
  const site = await createSite();
  const [ada] = [await site.member('ada'), await site.member('bob')];
  const ask = async () => (await (await site.fetch(`${URL}/spent-tags`)).json())['2027-01-05'];
  async function listed() {
    const running = await ask();
    site.start();
    expect(await ask()).toEqual(running);
    return running;
  }
  const tagOf = async (text) => (await ada.post(text)).id.split('.')[1];
  const first = await tagOf('a');
  later(64 * MINUTE);
  const second = await tagOf('b');
  expect(await listed()).toEqual([]);
  later(2 * MINUTE);
  expect(await listed()).toEqual([first]);
  await site.group.issuer.revoke({ names: ['bob'] });
  await tagOf('c');
  expect(await listed()).toEqual([first, second].sort());
  later(70 * MINUTE);
  expect(await collect(site.group.store.list('hours/'))).toEqual([]);
});

test('a message does not follow a request that shows an old revision, and revocations cannot hold it for good', async () => {
  const later = atNoon();
  const site = await createSite();
  const ada = site.tab((await site.member('ada')).store, { pauseMs: undefined });
  const revoke = (byte) => site.group.issuer.revoke({ names: [], checkpoint: new Uint8Array(32).fill(byte) });
  await revoke(1);
  expect([await ada.post('a'), site.routes().at(-1)]).toMatchObject([{ reason: 'pause' }, 'updates']);
  later(16 * MINUTE);
  await revoke(2);
  expect(await ada.sync()).toMatchObject([{ status: 'sent' }]);
});

test('by default, random pauses lie between a message, a join or refresh, and the next message of a backlog', async () => {
  const later = atNoon();
  const site = await createSite();
  const ada = site.tab(undefined, { pauseMs: undefined });
  await ada.join(await site.invite('ada'));
  await site.group.rotate();
  site.routes();
  for (const text of ['a', 'b']) expect(await ada.post(text)).toMatchObject({ status: 'waiting', reason: 'pause' });
  const times = [];
  for (let minute = 1; minute <= 64; minute++) {
    later(MINUTE);
    await site.tab(ada.store, { pauseMs: undefined }).sync();
    for (const route of site.routes()) if (route !== 'updates') times.push({ route, minute });
  }
  expect(times.map(({ route }) => route)).toEqual(['refreshes', 'messages', 'messages']);
  const gaps = times.map(({ minute }, i) => minute - (times[i - 1]?.minute ?? 5));
  expect(Math.min(...gaps)).toBeGreaterThanOrEqual(5);
});

test('the outbox empties in the background', async () => {
  const site = await createSite();
  const ada = await site.member('ada', { pauseMs: 100 });
  await ada.post('a');
  await ada.post('b');
  await expect.poll(site.texts, { timeout: 20_000 }).toEqual(['a', 'b']);
});

test('a banned member is told, before and after a rotation, and sends nothing', async () => {
  const site = await createSite();
  const ada = await site.member('ada');
  await site.group.issuer.revoke({ names: ['ada'], ban: true });
  expect(await codeOf(() => ada.post('a'))).toBe('revoked');
  await site.group.rotate();
  expect(await codeOf(() => ada.post('a'))).toBe('revoked');
  expect(site.routes()).not.toContain('messages');
});

test("another member's invitation does not replace a live key, but a revoked one joins again", async () => {
  const site = await createSite();
  const ada = await site.member('ada');
  const { identity } = await ada.member();
  expect(await codeOf(async () => ada.join(await site.invite('bob')))).toBe('duplicate');
  await site.group.issuer.revoke({ names: ['ada'] });
  const how = await site.invite('ada');
  expect((await errorOf(() => ada.join({ ...how, recoveryKey: scheme.recoveryKeygen() }))).message).toMatch(
    /another recovery key/,
  );
  expect((await ada.join(how)).identity).toBe(identity);
  expect((await ada.post('back')).status).toBe('sent');
});

test("a captive portal's page or a proxy's refusal is no answer", async () => {
  const site = await createSite();
  const ada = await site.member('ada');
  for (const route of ['updates', 'messages']) {
    for (const [body, status] of [
      ['<p>Log in', 200],
      ['{}', 200],
      ['{"code":403,"message":"no"}', 403],
      ['', 410],
    ]) {
      site.network = (call, deliver) => (call.route === route ? new Response(body, { status }) : deliver());
      expect(await ada.post('hello', { key: 'k' })).toMatchObject({ status: 'waiting', reason: 'unavailable' });
    }
  }
  expect([await ada.discard('k'), await ada.discard('k'), await ada.outbox()]).toEqual([true, false, []]);
});

test('a wrong clock is named, and costs no more than one slot', async () => {
  const later = atNoon();
  const site = await createSite();
  const ada = await site.member('ada');
  for (const ms of [DAY, -DAY]) {
    site.network = (_call, deliver) => {
      later(ms);
      return deliver().finally(() => later(-ms));
    };
    site.routes();
    expect((await errorOf(() => ada.post('hello'))).message).toMatch(/clock/);
    expect(site.routes()).toEqual(['updates', 'messages']);
  }
});

test('bad arguments are refused before anything is stored or sent', async () => {
  const site = await createSite();
  expect(await codeOf(() => site.tab().post('hello'))).toBe('unknown-member');
  expect(await codeOf(async () => site.tab(undefined, { opener: 'nobody' }).join(await site.invite('eve')))).toBe(
    'wrong-group',
  );
  const ada = await site.member('ada');
  const before = await contentsOf(ada.store);
  site.routes();
  const calls = [
    () => ada.post(7),
    () => ada.post('\ud800'),
    () => ada.post('m', { disclose: { dept: 'art' } }),
    () => ada.post('m', { link: new Uint8Array(1) }),
    () => ada.post('m', { scope: 's' }),
    () => ada.join({}),
    () => site.tab(undefined, { opener: undefined }),
    () => site.tab(undefined, { policy: { topic: 'a/b' } }),
  ];
  for (const call of calls) expect(await codeOf(call), `${call}`).toBe('invalid-argument');
  expect(await codeOf(() => ada.post('é'.repeat(8193)))).toBe('too-large');
  expect([await contentsOf(ada.store), site.routes()]).toEqual([before, []]);
});
