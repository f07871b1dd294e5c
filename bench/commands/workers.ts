// What the pool gains over one thread with hdmr18: `npm run bench:workers [-- WORKERS [ROUNDS]]`, in Node and Chromium.
// It needs that many idle cores. The two ways take turns, and each figure is the best round.
import { buildSync } from 'esbuild';
import { onEachHost, ROOT } from '../built/host.js';
import type { Gain } from '../built/pool.js';

const [size = 2, rounds = 7] = process.argv.slice(2).map(Number);
if (![size, rounds].every((value) => Number.isInteger(value) && value > 0)) {
  console.error('The numbers of workers and of rounds must be whole and positive');
  process.exit(2);
}

buildSync({ absWorkingDir: ROOT, entryPoints: ['bench/built/pool.ts'], outdir: '.cache/built' });

await onEachHost(async ({ name, url, run }) => {
  const gains = await run<Gain[]>(`const { poolGains } = await import('${url('.cache/built/pool.js')}');
    return poolGains('${url('dist/browser/entries')}', ${size}, ${rounds});`);
  for (const { work, aloneMs, pooledMs } of gains) {
    const times = `${aloneMs.toFixed(1)} ms on one thread, ${pooledMs.toFixed(1)} ms in ${size} workers`;
    console.log(`${name}, ${work}: ${times}, ${(aloneMs / pooledMs).toFixed(2)}×`);
  }
});
