import { createClient, createCluster } from 'redis';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { redisStore } from '../../src/entries/stores.js';
import { codeOf, errorOf } from '../support/basics.js';
import { collect } from '../support/group.js';
import { testServerStore } from '../support/server-contract.js';
import { describeServer, type Server, startServer } from '../support/servers.js';
import { describeStore } from '../support/store-contract.js';

const ONE = Uint8Array.of(1);

describeServer('redis', 'on a Redis server', () => {
  let server: Server;
  const clients = [];
  async function connect(options = {}) {
    const client = createClient({ url: server.url, disableOfflineQueue: true, ...options }).on('error', () => {});
    clients.push(client);
    return client.connect();
  }
  const open = async (options?) => redisStore(await connect(options));

  beforeAll(async () => {
    server = await startServer('redis');
  });
  afterEach(() => {
    vi.restoreAllMocks();
    for (const client of clients.splice(0)) client.destroy();
  });
  afterAll(() => server.close());

  describeStore('redisStore', async () => [await open({ RESP: 2 }), await open({ RESP: 3 })], { ttlMs: 1500 });
  testServerStore(open, () => server);

  test("it keeps to its namespace, in the documented form, and does not list others' keys", async () => {
    const client = await connect({ database: 1 });
    await client.set('other', 'x');
    await redisStore(client).add('k', Uint8Array.of(251, 255));
    expect(await client.get('veilsig:k')).toBe('-_8');
    expect(await collect(redisStore(client).list(''))).toEqual([['k', Uint8Array.of(251, 255)]]);
  });

  test('a server that may evict is refused, also if it changes later, until it is mended', async () => {
    const admin = await connect();
    const running = await open();
    await running.get('evict');
    await admin.configSet('maxmemory-policy', 'volatile-lru');
    const fresh = await open({ RESP: 2 });
    expect((await errorOf(() => fresh.add('evict', ONE))).message).toMatch(/volatile-lru.*noeviction/);
    vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 11_000);
    expect(await codeOf(() => running.add('evict', ONE))).toBe('unavailable');
    await admin.configSet('maxmemory-policy', 'noeviction');
    expect(await fresh.add('evict', ONE)).toBe(true);
  });

  test('a user who may not ask for the policy can work', async () => {
    await (await connect()).aclSetUser('narrow', ['on', '>word', '~veilsig:*', '+@all', '-info']);
    expect(await (await open({ username: 'narrow', password: 'word' })).add('narrow', ONE)).toBe(true);
  });
});

test('redisStore refuses what is not a client of one server', async () => {
  for (const client of [undefined, 'redis://127.0.0.1', {}, createCluster({ rootNodes: [] })]) {
    expect(await codeOf(() => redisStore(client))).toBe('invalid-argument');
  }
});
