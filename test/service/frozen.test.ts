// Stores that a handler and two clients wrote. The answers to Ada's second message and to Bob's join were lost.
import { afterEach, expect, test, vi } from 'vitest';
import { client, handler } from '../../src/entries/service.js';
import sample from '../frozen/service.json' with { type: 'json' };
import { codeOf, unhex } from '../support/basics.js';
import { collect, storeFromHex } from '../support/group.js';
import { POLICY, URL } from './support.js';

afterEach(() => vi.useRealTimers());

test('frozen stores keep their messages, receipts, slots, outbox and unfinished join', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: sample.now });
  const [groupKey, issuerKey] = [sample.groupKey, sample.issuerKey].map(unhex);
  const handle = handler({ groupKey, issuerKey, store: await storeFromHex(sample.server), policy: POLICY });
  const fetch = (url, init) => handle(new Request(url, init));
  async function pageOf(entries) {
    const page = client(URL, {
      store: await storeFromHex(entries),
      opener: sample.opener,
      policy: POLICY,
      pauseMs: 0,
      fetch,
    });
    page.close();
    return page;
  }

  const ada = await pageOf(sample.ada);
  const first = { key: 'first', link: 'thread', disclose: { dept: sample.dept } };
  expect(await ada.post('sent', first)).toEqual(sample.receipt);
  expect(await ada.sync()).toMatchObject([{ key: 'second', status: 'sent' }]);
  await ada.post('third');
  expect(await codeOf(() => ada.post('fourth'))).toBe('quota');
  const texts = (await collect(handle.messages())).map(({ message }) => message);
  expect(texts.sort()).toEqual(['sent', 'third', 'unanswered']);

  const bob = await pageOf(sample.bob);
  await bob.sync();
  expect(await bob.member()).toMatchObject({ name: 'bob' });
});
