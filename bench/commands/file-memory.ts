// How much memory signing a 400 MB file adds: `npm run bench:memory`. Each kind of source gets a fresh process, and the
// figure is its highest resident size during the call, less the size before it.
import { execFileSync } from 'node:child_process';
import { appendFileSync, createReadStream, mkdtempSync, openAsBlob, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { systemRandom } from '../../src/core/random.js';
import { bls } from '../../src/entries/bls.js';
import type { Source } from '../../src/entries/index.js';
import { argumentsOf, command } from '../cli/usage.js';

const FILE_MB = 400;
const LIMIT_MIB = 32;
const USAGE = `Usage: npm run bench:memory\nFails if signing a ${FILE_MB} MB file adds ${LIMIT_MIB} MiB of memory or more.`;

const SOURCES: Record<string, (path: string) => Source | Promise<Source>> = {
  'Node stream': (path) => createReadStream(path),
  'web stream': (path) => Readable.toWeb(createReadStream(path), { strategy: { highWaterMark: 4 } }) as Source,
  Blob: (path) => openAsBlob(path),
};

async function addedBytes(kind: string, path: string): Promise<number> {
  const b = await bls();
  const { secretKey, publicKey } = b.keygen();
  await b.signStream(secretKey, new Blob(['loads what any first call loads']));
  await new Promise((resolve) => setTimeout(resolve, 500));
  globalThis.gc?.();
  const before = process.memoryUsage.rss();
  let peak = before;
  const onProgress = (): void => {
    peak = Math.max(peak, process.memoryUsage.rss());
  };
  const signature = await b.signStream(secretKey, await SOURCES[kind](path), { onProgress });
  await b.checkStream(publicKey, signature, createReadStream(path));
  return peak - before;
}

function report(): number {
  argumentsOf(USAGE, 0);
  let status = 0;
  const folder = mkdtempSync(join(tmpdir(), 'veilsig-'));
  try {
    const path = join(folder, 'file');
    for (let mb = 0; mb < FILE_MB; mb++) appendFileSync(path, systemRandom(1e6));
    for (const kind of Object.keys(SOURCES)) {
      const child = [...process.execArgv, '--expose-gc', process.argv[1]];
      const env = { ...process.env, BENCH_MEMORY_JOB: JSON.stringify([kind, path]) };
      const mib = Number(execFileSync(process.execPath, child, { env })) / 2 ** 20;
      console.log(`signing ${FILE_MB} MB from a ${kind} adds ${mib.toFixed(1)} MiB (goal: under ${LIMIT_MIB})`);
      if (!(mib < LIMIT_MIB)) status = 1;
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return status;
}

const job: [kind: string, path: string] | null = JSON.parse(process.env.BENCH_MEMORY_JOB ?? 'null');
if (job) process.stdout.write(`${await addedBytes(...job)}`);
else await command(report);
