// The load script, which checks its own promises, on a small load.
import { expect, test } from 'vitest';
import { describeServer } from '../support/servers.js';
import { describeShared, sharedPath } from '../support/shared.js';
import { run } from './support.js';

async function load(part, store) {
  const size = ['--file', sharedPath('data/meter-readings.csv'), '--readings', '190', '--members', '4'];
  return (await run('bench/collector/main.ts', [part, '--store', store, ...size])).stdout;
}

describeShared('two collectors', () => {
  describeServer('redis', 'on Redis', () => {
    test('accept each message once, and hold cheats to the limit', async () => {
      expect(await load('once', 'redis')).toContain('190 readings of 4 members accepted once each');
    });
  });

  describeServer('postgres', 'on PostgreSQL', () => {
    test('lose nothing and fail closed when one is killed, and then the store', async () => {
      expect(await load('crash', 'postgres')).toContain('190 filed once each');
    });
  });
});
