// Folders that the command wrote, with each file gzipped. Bob was banned after the backup, and in xsgs Cy joined after it.
import { mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import folders from '../frozen/command.json' with { type: 'json' };
import { canSign, error, inScratchFolders, ok, statuses, write } from './support.js';

inScratchFolders();

test.each([
  ['xsgs', { ada: 'active', bob: 'banned', cy: 'active' }],
  ['membership', { ada: 'active', bob: 'banned' }],
])('a frozen folder of %s opens, and is restored from its backup and logs', async (scheme, members) => {
  for (const [path, content] of Object.entries(folders[scheme])) {
    mkdirSync(dirname(path), { recursive: true });
    write(path, gunzipSync(Buffer.from(content, 'base64')));
  }
  expect(await statuses()).toEqual(members);
  await ok('update ada.key g/group.key');
  expect([await canSign('ada'), await canSign('bob')]).toEqual([true, false]);

  rmSync('g/books.db');
  await ok('restore g saved.db');
  expect(await statuses()).toEqual(members);
  expect(await error('invite g bob')).toContain('banned');
});
