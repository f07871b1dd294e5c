// What the pool gains over one thread with hdmr18: `npm run bench:workers [-- WORKERS [ROUNDS]]`, in Node and Chromium.
// It needs that many idle cores. The two ways take turns, and each figure is the best round.
import { buildSync } from 'esbuild';
import { onEachHost, ROOT } from '../built/host.js';
import type { Gain } from '../built/pool.js';
import { argumentsOf, command, wholeOf } from '../cli/usage.js';

const USAGE = `Usage: npm run bench:workers -- [WORKERS [ROUNDS]]
Compares WORKERS workers (default: 2) with one thread, by the best of ROUNDS rounds (default: 7).`;

await command(async () => {
  const { positionals } = argumentsOf(USAGE, 2);
  const size = wholeOf('WORKERS', positionals[0], 1, 256) ?? 2;
  const rounds = wholeOf('ROUNDS', positionals[1], 1, 1000) ?? 7;
  buildSync({ absWorkingDir: ROOT, entryPoints: ['bench/built/pool.ts'], outdir: '.cache/built' });

  await onEachHost(async ({ name, url, run }) => {
    const gains = await run<Gain[]>(`const { poolGains } = await import('${url('.cache/built/pool.js')}');
    return poolGains('${url('dist/browser/entries')}', ${size}, ${rounds});`);
    for (const { work, aloneMs, pooledMs } of gains) {
      const times = `${aloneMs.toFixed(1)} ms on one thread, ${pooledMs.toFixed(1)} ms in ${size} workers`;
      console.log(`${name}, ${work}: ${times}, ${(aloneMs / pooledMs).toFixed(2)}×`);
    }
  });
});
