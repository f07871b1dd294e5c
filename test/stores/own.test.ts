// What the library says of a caller's own store that breaks the contract.
import { expect, test } from 'vitest';
import { hdmr18 } from '../../src/entries/hdmr18.js';
import { errorOf } from '../support/basics.js';
import { createGroup } from '../support/group.js';

test.each([
  ['as bytes', (key) => Buffer.from(key)],
  ['without their prefix', (key, prefix) => key.slice(prefix.length)],
  ['in a namespace', (key) => `app:${key}`],
])('a list that gives keys %s is named as the cause', async (_, rename) => {
  const { scheme, openerKey, store, sign } = await createGroup(await hdmr18({ curve: 'bn254' }), ['ann']);
  async function* list(prefix) {
    for await (const [key, value] of store.list(prefix)) yield [rename(key, prefix), value];
  }
  const opener = scheme.opener(openerKey, { store: { ...store, list } });
  expect(await errorOf(() => opener.open(sign('ann', 'm'), 'm'))).toMatchObject({
    code: 'invalid-argument',
    message: expect.stringContaining('list must give whole keys'),
  });
});
