import { copyFileSync, readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { CATALOGUE, GROUP_SCHEMES } from '../../src/catalogue.js';
import {
  canSign,
  enrol,
  error,
  initWithPrimes,
  inScratchFolders,
  isPrivate,
  json,
  ok,
  read,
  refused,
  statuses,
  write,
} from './support.js';

inScratchFolders();

test.each(GROUP_SCHEMES.filter((name) => name !== 'membership'))(
  'a group of %s, from start to finish',
  async (scheme) => {
    const { family, opens, links, revokes } = CATALOGUE[scheme];
    if (family === 'rsa') await initWithPrimes(scheme);
    else {
      await ok(`init g --scheme ${scheme}`);
      const secrets = [
        'books.db',
        'issuer.key',
        ...(links === 'linker' ? ['linker.key'] : []),
        ...(opens ? ['opener.key'] : []),
      ];
      expect(readdirSync('g').filter((file) => file !== 'group.key')).toEqual(secrets);
      expect(secrets.filter((file) => !isPrivate(`g/${file}`))).toEqual([]);
    }
    if (revokes[0] !== 'refresh') await ok('backup g saved.db');
    await enrol('ada');
    await enrol('bob');
    // What follows is done with members whom the books had lost, where a restore does not shut those out.
    if (revokes[0] !== 'refresh') {
      copyFileSync('saved.db', 'g/books.db');
      expect(await json('restore g')).toEqual({ revision: 0, shutOut: false, putBack: 2 });
    }
    expect(['ada.key', 'ada.inv', 'req', 'res'].filter((file) => !isPrivate(file))).toEqual([]);
    const { identity } = await json('inspect ada.key');

    write('s', await ok('sign ada.key m.txt --scope vote'));
    expect(await ok('verify g/group.key s m.txt --scope vote')).toMatch(links === 'tags' ? /^[0-9a-f]{64}$/ : /^$/);
    expect(await refused('verify g/group.key s m.txt --scope other')).toMatch(/^refused/);
    if (opens) {
      expect(await ok('open g s m.txt --scope vote --proof p')).toBe(`ada\n${identity}`);
      expect(await ok('judge g/group.key p s m.txt --scope vote')).toBe(identity);
      await refused('judge g/group.key p s m.txt');
      await refused('open g s m.txt');
    } else expect(await error('open g s m.txt --scope vote')).toMatch(/there is no g.opener.key/);

    if (revokes.length === 0) expect(await error('revoke g bob')).toContain('--leaked-key');
    await ok(revokes.length > 0 ? 'revoke g bob' : 'revoke g --leaked-key bob.key');
    expect(await statuses()).toEqual({ ada: 'active', bob: 'revoked' });
    const before = read('bob.key');
    await error('update bob.key g/group.key');
    expect([read('bob.key'), await canSign('bob')]).toEqual([before, false]);

    if (revokes[0] === 'refresh') {
      expect(await error('update ada.key g/group.key')).toContain('--refresh');
      await ok('refresh g ada --out r');
      await ok('update ada.key g/group.key --refresh r');
    } else {
      await error('refresh g ada');
      await ok('update ada.key g/group.key');
    }
    expect([await canSign('ada'), isPrivate('ada.key')]).toEqual([true, true]);
  },
);

test('an opener makes a key that the issuer never sees, and opens from an export', async () => {
  await ok('opener mine.key --scheme hlccn --suite bn254 --out public');
  await ok('init g --scheme hlccn --suite bn254 --opener public');
  expect(readdirSync('g')).toEqual(['books.db', 'group.key', 'issuer.key']);
  for (const name of ['ada', 'bob', 'cy']) await enrol(name);
  await ok('revoke g cy');
  const tags: string[] = [];
  for (const name of ['ada', 'ada', 'bob']) {
    await ok(`update ${name}.key g/group.key`);
    await ok(`sign ${name}.key m.txt --out s`);
    tags.push(await ok('verify g/group.key s m.txt --linker mine.key.linker'));
  }
  expect(tags.map((tag) => tags.indexOf(tag))).toEqual([0, 0, 2]);
  await ok('registry g --out registry');
  expect(await json('open registry s m.txt --key mine.key')).toMatchObject({ name: 'bob' });
});

test('an opener who searches reads an export too, and a scheme may revoke by list', async () => {
  await ok('init g --scheme ps16');
  for (const name of ['ada', 'bob']) await enrol(name);
  await ok('sign bob.key m.txt --out s');
  await ok('revoke g bob --method list');
  expect([await canSign('ada'), await canSign('bob')]).toEqual([true, false]);
  await ok('registry g --out registry');
  expect(await json('open registry s m.txt --key g/opener.key')).toMatchObject({ name: 'bob' });
});

test('ecdaa revokes the unknown author of a signature, and a returning name needs --new-identity', async () => {
  await ok('init g --scheme ecdaa --opener nobody');
  await enrol('ada');
  await ok('sign ada.key m.txt --scope day --out s');
  await refused('revoke g --signature s --message m.txt');
  await ok('revoke g --signature s --message m.txt --scope day');
  expect(await error('update ada.key g/group.key')).toContain('revoked');
  expect(await error('invite g ada')).toContain('--new-identity');
  await ok('revoke g ada');
  await ok('invite g ada --new-identity');
});

test('a ban lasts until a pardon', async () => {
  await ok('init g --scheme xsgs');
  await enrol('bob');
  await ok('revoke g bob --ban');
  expect(await statuses()).toEqual({ bob: 'banned' });
  expect(await error('invite g bob')).toContain('run veilsig pardon');
  await ok('pardon g bob');
  await ok('invite g bob');
});
