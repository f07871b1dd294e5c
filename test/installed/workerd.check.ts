// The packed package in workerd.
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { expectServiceAt, writeMounted } from './service.js';
import { app, flowOn, run, start } from './support.js';
import { install, tool } from './tools.js';

beforeAll(() => install('workerd@1.20261211.1'));

test('workerd runs wasm from modules, falls back without, and serves the handler', async () => {
  // As Wrangler does: one script, and each .wasm file as a module beside it.
  const file = 'veilsig/wasm/bls12-381.wasm';
  const mounting = { before: `import kernel from '${file}';`, options: '{ modules: [kernel] }' };
  await writeMounted('workerd', 'src/workerd-service.js', mounting);
  await build({
    absWorkingDir: app,
    entryPoints: ['src/workerd.js', 'src/workerd-service.js'],
    bundle: true,
    format: 'esm',
    external: [file],
    outdir: 'workerd',
  });
  cpSync(join(app, 'node_modules/veilsig/dist/wasm/bls12-381.wasm'), join(app, 'workerd/kernel.wasm'));
  const printed = await run(tool('workerd'), ['test', 'workerd.capnp']);
  expect(JSON.parse(printed)).toEqual([flowOn('wasm'), flowOn('js'), 'unavailable']);
  await expectServiceAt(await start(tool('workerd'), ['serve', 'workerd.capnp', '--control-fd=1']));
});
