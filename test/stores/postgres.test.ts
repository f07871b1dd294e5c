import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { postgresStore } from '../../src/entries/stores.js';
import { codeOf } from '../support/basics.js';
import { testServerStore } from '../support/server-contract.js';
import { describeServer, type Server, startServer } from '../support/servers.js';
import { describeStore } from '../support/store-contract.js';

const ONE = Uint8Array.of(1);

describeServer('postgres', 'on a PostgreSQL server', () => {
  let server: Server;
  const pools = [];
  function connect(options = {}) {
    pools.push(new pg.Pool({ connectionString: server.url, ...options }).on('error', () => {}));
    return pools.at(-1);
  }
  const open = (options?) => postgresStore(connect(options));

  beforeAll(async () => {
    server = await startServer('postgres');
  });
  afterEach(() => Promise.all(pools.splice(0).map((pool) => pool.end())));
  afterAll(() => server.close());

  test('processes that start together on an empty database all get the table', async () => {
    const connected = Array.from({ length: 8 }, () => connect());
    await Promise.all(connected.map((pool) => pool.query('SELECT 1')));
    const added = await Promise.all(connected.map((pool) => postgresStore(pool).add('first', ONE)));
    expect(added.filter(Boolean)).toHaveLength(1);
  });

  describeStore('postgresStore', () => [open(), open()], { ttlMs: 1500 });
  testServerStore(open, () => server);

  test('expired rows are deleted by later writes', async () => {
    const pool = connect();
    await postgresStore(pool).add('brief', ONE, { ttlMs: 1 });
    await sleep(20);
    const rows = async () => (await pool.query("SELECT 1 FROM veilsig_store WHERE key = 'brief'")).rowCount;
    expect(await rows()).toBe(1);
    await postgresStore(pool).add('later', ONE, { ttlMs: 60_000 });
    expect(await rows()).toBe(0);
  });

  test('it opens the stored layout', async () => {
    await connect().query(`CREATE SCHEMA frozen;
      CREATE TABLE frozen.veilsig_store (key bytea PRIMARY KEY, value bytea NOT NULL, expires timestamptz);
      INSERT INTO frozen.veilsig_store VALUES
        ('\\x6bc3a9', '\\x01', NULL), ('later', '\\x01', '2999-01-01'), ('expired', '\\x01', '2001-01-01')`);
    const store = open({ options: '-c search_path=frozen' });
    expect(await Promise.all(['ké', 'later', 'expired'].map((key) => store.get(key)))).toEqual([ONE, ONE, undefined]);
    expect([await store.add('ké', ONE), await store.add('expired', ONE)]).toEqual([false, true]);
  });

  test('a single client works, under a role that may not create tables', async () => {
    await open().get('any');
    await connect().query('CREATE ROLE narrow LOGIN; GRANT SELECT, INSERT, UPDATE, DELETE ON veilsig_store TO narrow');
    const client = new pg.Client(server.url.replace('veilsig@', 'narrow@'));
    pools.push(client);
    await client.connect();
    expect(await postgresStore(client).add('narrow', ONE, { ttlMs: 60_000 })).toBe(true);
  });
});

test('postgresStore refuses what is not a client', async () => {
  for (const client of [undefined, 'postgres://127.0.0.1', {}]) {
    expect(await codeOf(() => postgresStore(client))).toBe('invalid-argument');
  }
});
