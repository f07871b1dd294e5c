import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { postgresStore } from '../../src/entries/stores.js';
import { codeOf } from '../support/basics.js';
import {
  expectRefused,
  refusalOf,
  testServerCrash,
  testServerKeys,
  testServerPages,
} from '../support/server-contract.js';
import { describeServer, type Server, startServer } from '../support/servers.js';
import { describeStore } from '../support/store-contract.js';

const ONE = Uint8Array.of(1);
const LOSSY = { unsafeAllowDataLoss: true };
const COLUMNS = '(key bytea PRIMARY KEY, value bytea NOT NULL, expires timestamptz)';

describeServer('postgres', 'on a PostgreSQL server', () => {
  let server: Server;
  const pools = [];
  function connect(options = {}) {
    pools.push(new pg.Pool({ connectionString: server.url, ...options }).on('error', () => {}));
    return pools.at(-1);
  }
  const open = (options?) => postgresStore(connect(options));
  async function single() {
    const client = new pg.Client(server.url);
    pools.push(client);
    await client.connect();
    return client;
  }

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

  describeStore('postgresStore, also with binary: true,', () => [open(), open({ binary: true })], { ttlMs: 1500 });
  testServerKeys(open);
  testServerPages(async (onReply) => {
    const client = await single();
    async function query(text, values) {
      const { rows } = await client.query(text, values);
      onReply(rows);
      return { rows };
    }
    return postgresStore({ query });
  });
  testServerCrash(open, () => server);

  test('calls that are made together share a statement, and each has its own outcome', async () => {
    const pool = connect();
    const [store, rival] = [postgresStore(pool), open()];
    await Promise.all([store.add('together/0', ONE), rival.get('k')]);
    let statements = 0;
    pool.on('acquire', () => statements++);
    const rows = [0, 1, 2, 1, 3].map((name, i) => [`together/${name}`, new Uint8Array(i - (i > 0)).fill(i)]);
    expect(await Promise.all(rows.map((row) => store.add(...row)))).toEqual([false, true, true, false, true]);
    const read = await Promise.all([...rows, ['absent']].map(([key]) => store.get(key)));
    expect([read, statements]).toEqual([[ONE, ...[1, 2, 1, 4].map((i) => rows[i][1]), undefined], 2]);
    expect(read[1]).not.toBe(read[3]);

    // In opposite orders, these would each wait for a row of the other.
    const keys = Array.from({ length: 600 }, (_, i) => `opposed/${i}`);
    const racing = [...keys.map((key) => store.add(key, ONE)), ...keys.reverse().map((key) => rival.add(key, ONE))];
    expect((await Promise.all(racing)).filter(Boolean)).toHaveLength(keys.length);
  });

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

  test("the caller's type parsers have no say", async () => {
    const store = open({ types: { getTypeParser: () => (text) => text } });
    expect([await store.add('parsed', ONE), await store.get('parsed')]).toEqual([true, ONE]);
  });

  test('a session that is ended in mid-call fails that call, and the pool goes on', async () => {
    const [store, admin] = [open({ max: 1, application_name: 'ended' }), await single()];
    await store.get('k');
    await admin.query('BEGIN; LOCK veilsig_store');
    const refusal = refusalOf(() => store.add('ended', ONE));
    const end =
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'ended' AND wait_event_type = 'Lock'";
    const other = connect();
    await vi.waitFor(async () => expect((await other.query(end)).rowCount).toBe(1), 20_000);
    expect(await refusal).toMatch(/terminat/);
    await admin.query('ROLLBACK');
    expect(await store.add('ended', ONE)).toBe(true);
  });

  describe('a transaction', () => {
    const withoutStatus = (client) => Object.assign(client, { getTransactionStatus: undefined });
    const clients = {
      'a client': single,
      'a client of an older pg': async () => withoutStatus(await single()),
      'a pool': () => connect({ max: 1 }),
      'a pool of an older pg': () => connect({ max: 1 }).on('connect', withoutStatus),
    };

    test.each(Object.keys(clients))('on %s is refused, whenever it began, and is left whole', async (name) => {
      const client = await clients[name]();
      const running = postgresStore(client, LOSSY);
      await running.add('kept', ONE);
      await client.query('BEGIN; CREATE TEMP TABLE own AS SELECT 1');
      for (const store of [running, postgresStore(client)]) await expectRefused(store, /inside a transaction/);
      await client.query('COMMIT');
      expect((await client.query('SELECT * FROM own')).rowCount).toBe(1);
      expect([await running.get('refused'), await running.get('kept')]).toEqual([undefined, ONE]);
    });

    test.each(['a client', 'a client of an older pg'])('that begins on %s in mid-call is refused', async (name) => {
      const client = await clients[name]();
      const store = postgresStore(client);
      await store.get('k');
      const query = client.query.bind(client);
      client.query = async (text, values) => {
        if (text.includes('INSERT')) await query('BEGIN');
        return query(text, values);
      };
      expect(await refusalOf(() => store.add('raced', ONE))).toMatch(/inside a transaction/);
    });
  });

  describe('durability', () => {
    test('synchronous_commit off is refused in the one session of a pool that has it, until it is mended', async () => {
      const pool = connect({ max: 2 });
      const store = postgresStore(pool);
      await store.add('kept', ONE);
      const [good, bad] = [await pool.connect(), await pool.connect()];
      await bad.query('SET synchronous_commit = off');
      bad.release();
      await expectRefused(store, /synchronous_commit off.*unsafeAllowDataLoss/);
      expect(await postgresStore(pool, LOSSY).add('lossy', ONE)).toBe(true);
      const held = await pool.connect();
      good.release();
      expect([await store.get('refused'), await store.get('kept')]).toEqual([undefined, ONE]);
      await held.query('SET synchronous_commit = local');
      held.release();
      expect(await store.add('mended', ONE)).toBe(true);
    });

    test('a server that comes back with fsync off, or as a standby, is refused', async () => {
      const own = await startServer('postgres');
      try {
        const pool = connect({ connectionString: own.url, maxUses: 1 });
        const running = postgresStore(pool);
        await running.add('kept', ONE);
        await own.crash();
        await own.restart({ fsync: 'off' });
        for (const store of [running, postgresStore(pool)]) await expectRefused(store, /fsync off/);
        const lossy = postgresStore(pool, LOSSY);
        expect([await lossy.get('refused'), await lossy.get('kept')]).toEqual([undefined, ONE]);
        await own.crash();
        writeFileSync(join(own.folder, 'standby.signal'), '');
        await own.restart();
        await expectRefused(postgresStore(pool, LOSSY), /standby.*primary/);
        expect(await refusalOf(() => lossy.get('kept'))).toMatch(/standby/);
        expect(await refusalOf(() => lossy.add('k', ONE))).toMatch(/read-only/);
      } finally {
        await own.close();
      }
    });
  });

  describe('the table', () => {
    let databases = 0;
    /** A new database, in which the roles ann and bob have schemas of their own. Gives a pool for any role. */
    async function database(sql = '') {
      const name = `d${databases++}`;
      if (databases === 1) await connect().query('CREATE ROLE ann LOGIN; CREATE ROLE bob LOGIN');
      await connect().query(`CREATE DATABASE ${name}`);
      const as = (role, options?) =>
        connect({ connectionString: `postgres://${role}@127.0.0.1:${server.port}/${name}`, options });
      await as('veilsig').query(`CREATE SCHEMA AUTHORIZATION ann; CREATE SCHEMA AUTHORIZATION bob; ${sql}`);
      return as;
    }

    test('of two roles that start together one makes it, and the other needs schema', async () => {
      const as = await database();
      const roles = ['ann', 'bob'];
      const results = await Promise.all(
        roles.map((role) =>
          postgresStore(as(role))
            .add('ticket', ONE)
            .catch((error) => error.message),
        ),
      );
      const [first, second] = results[0] === true ? roles : roles.reverse();
      expect(results).toEqual(
        expect.arrayContaining([true, expect.stringMatching(`veilsig_store in ${first}.*{ schema }`)]),
      );
      expect(await postgresStore(as(first)).add('ticket', ONE)).toBe(false);
      await as(first).query(`GRANT USAGE ON SCHEMA ${first} TO ${second}; GRANT ALL ON veilsig_store TO ${second}`);
      expect(await postgresStore(as(second), { schema: first }).add('ticket', ONE)).toBe(false);
    });

    test('two roles that have one each already are both refused, until they choose', async () => {
      const as = await database(`CREATE TABLE ann.veilsig_store ${COLUMNS}; CREATE TABLE bob.veilsig_store ${COLUMNS};
        GRANT ALL ON ann.veilsig_store, bob.veilsig_store TO PUBLIC; INSERT INTO ann.veilsig_store VALUES ('k', '\\x01')`);
      for (const role of ['ann', 'bob']) await expectRefused(postgresStore(as(role), LOSSY), /spent in each/);
      expect(await postgresStore(as('ann'), { schema: 'ann' }).get('k')).toEqual(ONE);
    });

    test('one in public serves roles with schemas of their own, whatever stores are made beside it', async () => {
      const as = await database(`CREATE TABLE veilsig_store ${COLUMNS}; GRANT ALL ON veilsig_store TO PUBLIC`);
      expect(await postgresStore(as('ann')).add('ticket', ONE)).toBe(true);
      expect(await postgresStore(as('bob')).add('ticket', ONE)).toBe(false);
      expect(await postgresStore(as('bob'), { schema: 'bob' }).add('ticket', ONE)).toBe(true);
      expect(await postgresStore(as('ann')).add('ticket', ONE)).toBe(false);
      // Its search_path would take this role from the shared table to the new one.
      await expectRefused(postgresStore(as('bob')), /veilsig_store in public/);
    });

    test('a search_path that changes leads to no second table', async () => {
      const as = await database('CREATE SCHEMA a; CREATE SCHEMA b');
      const pool = as('veilsig');
      const store = postgresStore(pool);
      await store.add('ticket', ONE);
      await pool.query(`SET search_path = a; ALTER DATABASE d${databases - 1} SET search_path = a`);
      expect(await store.add('ticket', ONE)).toBe(false);
      await expectRefused(postgresStore(as('veilsig')), /veilsig_store in public/);
      await expectRefused(postgresStore(as('ann', '-c search_path=ann')), /veilsig_store in public/);
      await expectRefused(postgresStore(as('veilsig', '-c search_path=b')), /veilsig_store in public/);
    });

    test('who leaves out the schema that another has named makes no table, and breaks nothing', async () => {
      const as = await database('CREATE SCHEMA other AUTHORIZATION bob');
      expect(await postgresStore(as('ann'), { schema: 'ann' }).add('ticket', ONE)).toBe(true);
      for (const pool of [as('bob'), as('bob', '-c search_path=other'), as('veilsig')])
        await expectRefused(postgresStore(pool), /veilsig_store in ann/);
      const { rows } = await as('veilsig').query("SELECT schemaname FROM pg_tables WHERE tablename = 'veilsig_store'");
      expect(rows).toEqual([{ schemaname: 'ann' }]);
      expect(await postgresStore(as('ann')).add('ticket', ONE)).toBe(false);
    });

    test('a second table is a store of its own, even in the schema of a role', async () => {
      const pool = (await database())('ann');
      for (const wins of [true, false]) {
        for (const table of [undefined, 'veilsig_messages'])
          expect(await postgresStore(pool, { table }).add('k', ONE, { ttlMs: 600_000 })).toBe(wins);
      }
    });

    test('a schema is any text, and must exist', async () => {
      const names = ['Shop', 'shop', 'a"; DROP SCHEMA ann; --', "$$ $1 ' \\ %I", 'a.b é', 'x'.repeat(63)];
      const as = await database(names.map((name) => `CREATE SCHEMA ${pg.escapeIdentifier(name)}`).join(';'));
      const pool = as('veilsig');
      for (const wins of [true, false]) {
        for (const schema of names)
          expect(await postgresStore(pool, { schema }).add('k', ONE, { ttlMs: 600_000 })).toBe(wins);
      }
      const { rows } = await pool.query("SELECT schemaname FROM pg_tables WHERE tablename = 'veilsig_store'");
      expect(rows.map((row) => row.schemaname).sort()).toEqual(names.sort());
      await expectRefused(postgresStore(pool, { schema: 'SHOP' }), /no schema "SHOP"/);
      await expectRefused(postgresStore(as('veilsig', '-c search_path=none')), /no schema .* search_path/);
    });

    test('one that is unlogged, or becomes so, is refused, and a temporary one always', async () => {
      const as = await database();
      const pool = as('veilsig');
      const running = postgresStore(pool);
      await running.add('kept', ONE);
      await pool.query('ALTER TABLE veilsig_store SET UNLOGGED');
      await expectRefused(postgresStore(pool), /unlogged.*SET LOGGED/);
      for (const call of [() => running.add('refused', ONE), () => running.remove('kept', ONE)])
        expect(await refusalOf(call)).toMatch(/unlogged/);
      const lossy = postgresStore(pool, LOSSY);
      expect([await lossy.get('refused'), await lossy.get('kept')]).toEqual([undefined, ONE]);
      await pool.query(`CREATE TEMP TABLE veilsig_store ${COLUMNS}`);
      await expectRefused(postgresStore(pool, LOSSY), /temporary/);
      expect(await lossy.get('kept')).toEqual(ONE);
    });
  });
});

test('postgresStore refuses wrong options', async () => {
  const codeFor = (options) => codeOf(() => postgresStore({ query: expect.unreachable }, options));
  for (const options of [
    'shop',
    { shema: 'a' },
    { schema: '' },
    { schema: 'a\0' },
    { schema: 7 },
    { table: 'users' },
    { table: 'veilsig_a; DROP' },
    { unsafeAllowDataLoss: 'no' },
  ]) {
    expect(await codeFor(options)).toBe('invalid-argument');
  }
  expect(await codeFor({ schema: 'é'.repeat(32) })).toBe('too-large');
});

test('postgresStore refuses what is not a client', async () => {
  for (const client of [undefined, 'postgres://127.0.0.1', {}]) {
    expect(await codeOf(() => postgresStore(client))).toBe('invalid-argument');
  }
});
