import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, dirname } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { locate } from '../../bench/service/servers.js';
import { describeServer, startServer } from '../support/servers.js';
import { canSign, enrol, error, inScratchFolders, json, ok, read } from './support.js';

inScratchFolders();

for (const kind of ['redis', 'postgres'] as const) {
  describeServer(kind, `books on ${kind}`, () => {
    test('serve a group, and a server that is down gives a plain error', async () => {
      const server = await startServer(kind, kind === 'redis' ? { requirepass: 'hunter2' } : {});
      onTestFinished(() => server.close().then(() => void vi.unstubAllEnvs()));
      const init = `init g --scheme xsgs --suite bn254 --store ${server.url}`;
      if (kind === 'redis') {
        expect(await error(init)).toContain('NOAUTH');
        vi.stubEnv('REDISCLI_AUTH', 'hunter2');
        expect(await error(`${init}/99`)).toContain('out of range');
      }
      await ok(init);
      expect([read('g/store.url'), existsSync('g/books.db')]).toEqual([`${server.url}\n`, false]);
      await enrol('bob');
      expect(await canSign('bob')).toBe(true);
      expect(await ok('open g fresh.sig m.txt')).toMatch(/^bob\n/);
      await ok('revoke g bob');
      expect(await canSign('bob')).toBe(false);

      // The commands that the refusals name work as they are printed.
      const follow = async (line) =>
        execSync(/(pg_\w+|redis-cli) .*?saved/.exec(await error(line))[0], { env, stdio: 'pipe' });
      const env = { ...process.env, PATH: `${dirname(locate('pg_dump') ?? '.')}${delimiter}${process.env.PATH}` };
      await follow('backup g saved');
      if (kind === 'redis') expect(read('saved')).toMatch(/^REDIS/);
      else {
        await enrol('late');
        await follow('restore g saved');
      }
      expect(await json('restore g')).toMatchObject({ putBack: kind === 'redis' ? 0 : 1 });

      await server.crash();
      expect(await error('invite g ada')).toMatch(/refused/i);
      expect(await error(init.replace(' g ', ' other '))).toMatch(/refused/i);
      expect(existsSync('other')).toBe(false);
    });
  });
}
