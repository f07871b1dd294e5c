import { appendFileSync, copyFileSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readValue } from '../../src/cli/files/read.js';
import { withGroup } from '../../src/cli/group/folder.js';
import { beginJoinLog } from '../../src/cli/group/joins.js';
import {
  canSign,
  enrol,
  error,
  inScratchFolders,
  isPrivate,
  json,
  ok,
  read,
  statuses,
  veilsig,
  write,
} from './support.js';

inScratchFolders();

async function backedUp(scheme) {
  await ok(`init g --scheme ${scheme} --suite bn254`);
  for (const name of ['ada', 'bob', 'cy']) await enrol(name);
  await ok('backup g saved.db');
}

const goBack = () => copyFileSync('saved.db', 'g/books.db');

test.each(['xsgs', 'hdmr18'])(
  '%s: restored books take no write until their revisions and bans are back',
  async (scheme) => {
    await backedUp(scheme);
    expect(isPrivate('saved.db')).toBe(true);
    expect(await error('backup g saved.db')).toContain('exists already');
    await ok('revoke g bob --ban');
    await ok('invite g mal');
    await ok('revoke g mal --ban');
    const published = read('g/group.key');
    goBack();
    for (const line of [
      'revoke g cy',
      'invite g dee',
      'issue g req',
      'pardon g bob',
      'members g',
      'backup g other.db',
    ]) {
      expect(await error(line)).toContain('run veilsig restore g');
    }
    expect(readFileSync('g/books.db').equals(readFileSync('saved.db'))).toBe(true);

    write('names', 'ada');
    expect(await error('restore g --revoked names')).toContain('no lost revision shuts out "ada"');
    expect(await error('revoke g cy')).toContain('run veilsig restore g');
    expect((await veilsig('restore g')).stderr).toMatch(/at revision 1/);
    expect([read('g/group.key'), await statuses()]).toEqual([
      published,
      { ada: 'active', bob: 'banned', cy: 'active' },
    ]);
    expect(await error('invite g mal')).toContain('banned');
    await ok('revoke g cy');
    await ok('update ada.key g/group.key');
    expect([await canSign('ada'), await canSign('bob'), await canSign('cy')]).toEqual([true, false, false]);
  },
);

test('books that lost only a member are noticed too, and restore shuts that member out', async () => {
  await backedUp('ecdaa');
  await enrol('late');
  goBack();
  expect(await error('invite g dee')).toContain('run veilsig restore g');
  expect(await json('restore g')).toEqual({ revision: 1, shutOut: true, putBack: 0 });
  await ok('refresh g ada --out r');
  await ok('update ada.key g/group.key --refresh r');
  expect([await canSign('ada'), await canSign('late')]).toEqual([true, false]);
  await error('refresh g late');
});

test('a lost member is put back in the seat that they had, and without the log restore refuses', async () => {
  await ok('init g --scheme xsgs --suite bn254');
  await enrol('ada');
  await ok('backup g saved.db');
  await ok('invite g late');
  await ok('revoke g late');
  await enrol('late');
  // As after a crash between the books and the log.
  write('g/joins.log', read('g/joins.log').replace(/.*\n.*\n$/, ''));
  await ok('issue g req');
  goBack();
  renameSync('g/joins.log', 'joins.log');
  expect(await error('restore g')).toMatch(/joins.log is missing.*--nobody-joined/);
  expect(await error('invite g dee')).toContain('run veilsig restore g');
  renameSync('joins.log', 'g/joins.log');
  expect(await json('restore g')).toMatchObject({ putBack: 1 });
  expect([await canSign('late'), isPrivate('g/joins.log')]).toEqual([true, true]);

  // A log that is made again has the earlier members too.
  rmSync('g/joins.log');
  await ok('invite g dee');
  goBack();
  await ok('restore g');
  await ok('revoke g late');
  expect(await canSign('late')).toBe(false);
});

test('an append that was cut short costs no other entry of a log, and other damage is refused', async () => {
  await ok('init g --scheme xsgs --suite bn254');
  await ok('backup g saved.db');
  await enrol('ada');
  function tear() {
    const part = Buffer.from('{"time":"2027-01-05T12:00:00.000Z","names":["Zoë').subarray(0, -1);
    for (const log of ['joins', 'revocations']) appendFileSync(`g/${log}.log`, part);
  }
  tear();
  await enrol('bob');
  await ok('revoke g ada --ban');
  tear();
  goBack();
  const whole = readFileSync('g/joins.log');
  write('g/joins.log', read('g/joins.log').replace('}\n', '\n'));
  expect(await error('restore g')).toContain('joins.log: line 1');
  write('g/joins.log', whole);
  expect(await veilsig('restore g')).toMatchObject({ status: 0, stderr: expect.stringContaining('cut short') });
  expect(await statuses()).toEqual({ ada: 'banned', bob: 'active' });
});

test('of two commands that both make the log, the slower loses no join of the other', async () => {
  await ok('init g --scheme xsgs --suite bn254');
  await ok('backup g saved.db');
  await withGroup('g', async ({ store }) => {
    async function* list(prefix) {
      if (prefix.endsWith('/seat/') && !existsSync('ada.key')) await enrol('ada');
      yield* store.list(prefix);
    }
    await beginJoinLog('g/joins.log', { ...store, list }, await readValue('g/issuer.key'));
  });
  goBack();
  expect(await json('restore g')).toMatchObject({ putBack: 1 });
  expect(await statuses()).toEqual({ ada: 'active' });
});

test('an invitation that was cancelled after the backup stays cancelled, and a returned member stays', async () => {
  await ok('init g --scheme xsgs --suite bn254');
  await enrol('ada');
  await ok('revoke g ada');
  rmSync('ada.key');
  await enrol('ada');
  await ok('invite g mal --out mal.inv');
  await ok('backup g saved.db');
  await ok('invite g late');
  await ok('revoke g mal late');
  goBack();
  await ok('restore g');
  await ok('join g/group.key mal.inv --out mal.key --request req');
  expect(await error('issue g req')).toContain('cancelled');
  expect(await canSign('ada')).toBe(true);
});

test('the journal says whom a lost refresh revoked', async () => {
  await backedUp('ecdaa');
  await enrol('late');
  await ok('revoke g bob late');
  await ok('revoke g cy');
  goBack();
  expect(await json('restore g --nobody-joined')).toEqual({ revision: 2, shutOut: false, putBack: 0 });
  expect(await statuses()).toEqual({ ada: 'active', bob: 'revoked', cy: 'revoked' });
});

test('restore copies a backup in, never over books, and asks for the names that no journal has', async () => {
  await backedUp('ecdaa');
  await ok('revoke g bob');
  expect(await error('restore g saved.db')).toMatch(/move g.books.db away/);
  for (const file of ['g/books.db', 'g/revocations.log']) rmSync(file);
  expect(await error('members g')).toContain('books.db is missing');
  expect(await error('restore g absent.db')).toContain('no such file');
  write('junk.db', 'x'.repeat(4096));
  expect(await error('restore g junk.db')).toContain('not a database');
  expect(await error('restore g saved.db')).toContain('--revoked');
  expect(existsSync('g/books.db')).toBe(false);
  write('names', 'bob');
  await ok('restore g saved.db --revoked names');
  expect(await statuses()).toEqual({ ada: 'active', bob: 'revoked', cy: 'active' });
});

test('a group.key that a crash left behind the books is brought up to them', async () => {
  await backedUp('xsgs');
  const old = read('g/group.key');
  await ok('revoke g bob');
  const next = read('g/group.key');
  write('g/group.key', old);
  await ok('revoke g bob');
  expect(read('g/group.key')).toBe(next);
});

test('a group.key of another group or of a fork stops all writes', async () => {
  await backedUp('xsgs');
  const before = ['g/group.key', 'g/books.mark'].map((file) => [file, read(file)]);
  await ok('revoke g bob');
  const published = read('g/group.key');
  goBack();
  for (const [file, text] of before) write(file, text);
  await ok('revoke g cy');
  await ok('init other --scheme xsgs --suite bn254');
  for (const key of [published, read('other/group.key')]) {
    write('g/group.key', key);
    expect(await error('revoke g ada')).toContain("is not the books' key");
    await error('restore g');
    expect(read('g/group.key')).toBe(key);
  }
});
