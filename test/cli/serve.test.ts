// `veilsig serve` in processes of its own, with the real client.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Client } from 'pg';
import { expect, onTestFinished, test } from 'vitest';
import { upTo } from '../../bench/service/lanes.js';
import { end, printed } from '../../bench/service/processes.js';
import { addMark, hasMark, lastMark } from '../../src/cli/group/marks.js';
import { openSqlite, withSqlite } from '../../src/cli/group/sqlite.js';
import { memoryStore } from '../../src/entries/index.js';
import { client } from '../../src/entries/service.js';
import { builtProject } from '../support/built.js';
import { describeServer, startServer } from '../support/servers.js';
import { error, inScratchFolders, isPrivate, json, ok, read, write } from './support.js';

inScratchFolders();

const init = (more = '--opener nobody') => ok(`init g --suite bn254 ${more}`);

async function serve(more = '', dir = 'g', policy = '--limit 2 --per ever') {
  const main = join(builtProject(), 'node_modules/veilsig/dist/cli/main.js');
  const line = `serve ${dir} ${policy} --workers 1 --port 0 --json ${more}`;
  const child = spawn(process.execPath, [main, ...line.split(' ').filter(Boolean)]);
  onTestFinished(() => end(child, 'SIGKILL'));
  let log = '';
  child.stderr.on('data', (chunk) => (log += chunk));
  const ended = once(child, 'close').then(([status]) => ({ status, log }));
  const { url, metricsUrl } = JSON.parse(/\{"url.*/.exec(await printed(child, /\{"url.*\n/))[0]);
  return { url, metricsUrl, child, ended };
}

/** A member whose requests go to whichever server `at.url` names. */
async function member(name, at, opener = 'nobody') {
  const options = {
    ...{ opener, curve: 'bn254', pauseMs: 0, policy: { limit: 2, per: 'ever' } },
    fetch: (route, request) => fetch(at.url + route, request),
  };
  const me = client('/', { ...options, store: memoryStore() });
  me.close(); // so that it sends only when it is asked to
  await me.join({ invitation: await ok(`invite g ${name}`), recoveryKey: await me.recoveryKeygen() });
  return me;
}

const post = async (me, message) =>
  me.post(message).then(
    ({ status }) => status,
    ({ code }) => code,
  );
const kept = async (more = '') => (await json(`messages g ${more}`)).map(({ message }) => message).sort();
const health = async ({ url }) => (await fetch(`${url}/health`)).status;

test('servers follow a ban and a rotation, one of them with no issuer key, and an audit accepts the export', async () => {
  await init();
  const first = await serve();
  renameSync('g/issuer.key', 'issuer.key');
  const posting = await serve('--posting-only', 'g', ''); // it takes the policy that the first has saved
  renameSync('issuer.key', 'g/issuer.key');
  const at = { url: first.url };
  const [ada, bob] = [await member('ada', at), await member('bob', at)];
  await expect(member('cy', posting)).rejects.toThrow('no issuer key');
  at.url = posting.url;
  expect([await post(ada, 'a1'), await post(bob, 'b\u009b\u2028\n1')]).toEqual(['sent', 'sent']);

  await ok('messages g --out all.jsonl');
  expect(read('all.jsonl')).toMatch(/^([ -~]+\n){2}$/);
  write('early.jsonl', read('all.jsonl').split('\n')[0]);
  for (const line of ['revoke g bob', 'rotate g'])
    expect(await error(`${line} --archive early.jsonl`)).toContain('only 1 of the 2 messages');
  await ok('revoke g bob --ban --archive all.jsonl');
  await ok('audit all.jsonl g/group.key');
  expect(await post(bob, 'b2')).toBe('revoked');

  await ok('rotate g');
  at.url = first.url;
  await ada.sync();
  const dee = await member('dee', at);
  at.url = posting.url;
  expect([await post(ada, 'a2'), await post(ada, 'a3'), await post(dee, 'd1')]).toEqual(['sent', 'quota', 'sent']);
  expect(await kept()).toEqual(['a1', 'a2', 'b\u009b\u2028\n1', 'd1']);
  expect([await kept('--topic other'), await kept('--period 2020-01-01')]).toEqual([[], []]);
  expect(await kept('--topic messages --period ever')).toHaveLength(4);
});

test('books that lost only a join stop the server, and restoring them loses no message', async () => {
  await init();
  const at = await serve();
  const ada = await member('ada', at);
  const late = client(at.url, { store: memoryStore(), opener: 'nobody', curve: 'bn254', pauseMs: 0 });
  late.close();
  const invitation = await ok('invite g late');
  await ok('backup g saved.db');
  await late.join({ invitation, recoveryKey: await late.recoveryKeygen() });
  expect(await post(ada, 'before')).toBe('sent');

  copyFileSync('saved.db', 'g/books.db');
  expect(await post(ada, 'after')).toBe('waiting');
  expect(await at.ended).toMatchObject({ status: 2, log: expect.stringContaining('run veilsig restore g') });
  for (const mode of ['', '--posting-only']) expect(await error(`serve g ${mode}`)).toContain('run veilsig restore g');
  expect(await kept()).toEqual(['before']);

  await ok('restore g');
  Object.assign(at, await serve());
  expect(await ada.sync()).toMatchObject([{ status: 'sent' }]);
  expect(await kept()).toEqual(['after', 'before']);
  await ok('backup g again.db');
});

test('a server stops when a file is moved from under it, and a backup brings lost messages back', async () => {
  await init();
  await ok('init other --suite bn254 --opener nobody');
  await ok('backup other other.db');
  const at = await serve();
  const ada = await member('ada', at);
  expect(await post(ada, 'saved')).toBe('sent');
  await ok('backup g saved.db');
  await ok('revoke g ada');
  renameSync('g/messages.db', 'moved.db');
  expect(await health(at)).toBe(503);
  expect(await at.ended).toMatchObject({ status: 2, log: expect.stringContaining('messages.db was moved') });
  for (const line of ['serve g', 'messages g', 'backup g b.db']) expect(await error(line)).toContain('is missing');

  expect(await error('restore g other.db')).toContain('other.db');
  expect(existsSync('g/messages.db')).toBe(false);
  expect(await json('restore g saved.db')).toEqual({ revision: 1, shutOut: false, putBack: 0 });
  expect([await kept(), isPrivate('g/messages.db')]).toEqual([['saved'], true]);
  for (const file of ['g/books.db', 'g/messages.db']) rmSync(file);
  await ok('restore g saved.db');
  expect(await kept()).toEqual(['saved']);
});

test('a backup has every message, however many steps it takes, and each keeps its end', async () => {
  await init();
  const { store, close } = await openSqlite('g/messages.db');
  await Promise.all(upTo(4500).map((i) => store.add(`k${i}`, Uint8Array.of(i), i % 2 ? { ttlMs: 1e9 } : undefined)));
  await close();
  await ok('backup g saved.db');
  renameSync('g/messages.db', 'first.db');
  await ok('restore g saved.db');
  const rows = [];
  for (const file of ['first.db', 'g/messages.db']) {
    const all = 'SELECT hex(key), hex(value), expires FROM veilsig_store ORDER BY key';
    await withSqlite(file, file, (database) => rows.push(database.prepare(all).all()));
  }
  expect(rows[0]).toHaveLength(4500);
  expect(rows[1]).toEqual(rows[0]);
});

test('a line of the export is all that an opener, a judge and a request to trustees need', async () => {
  const made = await json('opener opener.key --suite bn254');
  write('opener.txt', made.opener);
  await init('--opener opener.txt');
  const ada = await member('ada', await serve(), made.fingerprint);
  await ada.post('other');
  const { id } = await ada.post('Grüße', { link: 'thread' });
  await ok('messages g --out all.jsonl');
  const chosen = `--archive all.jsonl --id ${id}`;
  expect(await json(`open g --key opener.key --proof proof ${chosen}`)).toMatchObject({ name: 'ada' });
  expect(await json(`judge g/group.key proof ${chosen}`)).toMatchObject({ valid: true });
  expect(await json(`trustee request --reason why ${chosen}`)).toMatchObject({ message: 'Grüße', link: 'thread' });
  expect(await error(`judge g/group.key proof ${chosen}0`)).toContain('no line with the id');
  for (const mixed of ['', 'm.txt', `--id ${id}`, `${chosen} --scope s`, `m.txt m.txt ${chosen}`])
    expect(await error(`judge g/group.key proof ${mixed}`)).toContain('pass either');
});

test('metrics are on a listener of their own, move in steps, and repeat nothing of a request', async () => {
  await init();
  const [slow, quick] = await Promise.all([serve('--metrics-port 0'), serve('--metrics-port 0 --metrics-step 1')]);
  const scrape = async ({ metricsUrl }) => (await fetch(metricsUrl)).text();
  const before = await scrape(slow);
  expect(before).toContain('veilsig_healthy 1');
  expect(await post(await member('ada', slow), 'one')).toBe('sent');
  expect(await scrape(slow)).toBe(before);

  expect(await post(await member('bob', quick), 'two')).toBe('sent');
  for (const path of ['metrics', 'bob']) expect((await fetch(`${quick.url}/${path}`)).status).toBe(404);
  await expect.poll(() => scrape(quick), { timeout: 60_000 }).toContain('{route="other",status="404"} 2');
  expect(await scrape(quick)).toContain('{route="messages",status="201"} 1');
  expect(await scrape(quick)).not.toContain('bob');
  expect(quick.metricsUrl).toMatch(/^http:\/\/127\.0\.0\.1:/);
  quick.child.kill();
  expect(await quick.ended).toEqual({
    status: 0,
    log: expect.stringMatching(/^Serving .*\n.*"limit":2,"per":"ever".*\n$/),
  });
});

/** A request whose headers the server has read, and whose body is yet to come. */
async function begun({ url }) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  const headers = 'host: a\r\ncontent-type: application/json\r\ncontent-length: 2\r\nexpect: 100-continue';
  socket.write(`POST /messages HTTP/1.1\r\n${headers}\r\n\r\n`);
  await once(socket, 'readable');
  return socket;
}

test('a request that stalls is cut off, and one in progress is answered after SIGTERM', async () => {
  await init();
  const [hasty, server] = await Promise.all([serve('--timeout 1 --origin https://App.example/'), serve()]);
  expect(await text(await begun(hasty))).toContain('408');
  const { headers } = await fetch(`${hasty.url}/updates`, { headers: { origin: 'https://app.example' } });
  expect(headers.get('access-control-allow-origin')).toBe('https://app.example');
  await expect(serve(`--port ${new URL(server.url).port}`)).rejects.toThrow('address already in use');

  const socket = await begun(server);
  server.child.kill('SIGTERM');
  await expect.poll(() => health(server).catch(() => 'closed'), { timeout: 60_000 }).toBe('closed');
  socket.write('{}');
  expect(await text(socket)).toMatch(/connection: close.*period must be a string/is);
  expect((await server.ended).status).toBe(0);
});

test('a mistake is named before anything listens', async () => {
  await init();
  await ok('init x --scheme xsgs --suite bn254');
  for (const [line, cause] of [
    ['serve absent', "not a group's folder"],
    ['serve x', 'only membership'],
    ['messages x', 'only membership'],
    ['messages g --period monday', '2027-01-05'],
    ['serve g --keep-days 9 --per ever', '--keep-days must go with a period that ends'],
    ['serve g --origin https://a.example/app', 'no path'],
    ['serve g --port 65536', '65535'],
    ['serve g --host=', 'an address'],
  ])
    expect(await error(line)).toContain(cause);
});

test('of two marks that race, the file names the later', async () => {
  mkdirSync('g');
  const store = memoryStore();
  const overtaken = {
    ...store,
    async add(...record) {
      const added = await store.add(...record);
      await addMark('g', store);
      return added;
    },
  };
  await addMark('g', overtaken);
  expect([lastMark('g').number, await hasMark(store, lastMark('g'))]).toEqual([2, true]);
});

for (const kind of ['redis', 'postgres'] as const) {
  describeServer(kind, `a service on ${kind}`, () => {
    test('outlasts a crash of the store, and posts from a folder with no secret', async () => {
      const store = await startServer(kind);
      onTestFinished(() => store.close());
      await init(`--opener nobody --store ${store.url}`);
      mkdirSync('far');
      for (const file of ['group.key', 'store.url']) copyFileSync(`g/${file}`, `far/${file}`);
      const [near, far] = await Promise.all([serve(), serve('--posting-only', 'far')]);
      const at = { url: near.url };
      const ada = await member('ada', at);
      at.url = far.url;
      expect(await post(ada, 'one')).toBe('sent');
      await store.crash();
      expect([await health(far), await post(ada, 'two')]).toEqual([503, 'waiting']);
      await store.restart();
      await expect.poll(() => health(far), { timeout: 60_000 }).toBe(200);
      expect(await ada.sync()).toMatchObject([{ status: 'sent' }]);
      if (kind === 'postgres') {
        const database = await new Client(store.url).connect();
        await database.query('TRUNCATE veilsig_store').finally(() => database.end());
        expect([await health(far), await health(near), (await near.ended).status]).toEqual([503, 503, 2]);
      }
      expect(await kept()).toEqual(['one', 'two']);
    });
  });
}
