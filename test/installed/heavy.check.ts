// The packed package under tools that take minutes and over a gigabyte to install.
import { beforeAll, expect, test } from 'vitest';
import { expectServiceAt, writeMounted } from './service.js';
import { expectLeanApp, expectViteWorks, flowOn, open, POOLED, run, start, writePage } from './support.js';
import { install, NEXT, tool } from './tools.js';

beforeAll(() => install(...NEXT, 'bun@1.5.0', 'deno@2.9.6', 'vite@7.3.8', 'webpack@5.114.2', 'webpack-cli@7.3.3'));

test('Vite 7, whose development server needs a setting for the pool', () =>
  expectViteWorks(tool('vite'), 'vite-7', ['--config', 'vite-7.config.js']));

test('webpack', async () => {
  const printed = await run(tool('webpack'), ['./src/page.js', '--mode', 'production', '--output-path', 'webpack']);
  // The one warning allowed is the hint about the size of the worker's script.
  expect(printed).not.toMatch(/WARNING in (?!asset size limit|webpack performance)/);
  writePage('webpack/index.html', 'main.js');
  await expectLeanApp('webpack');
});

test.each(['--turbopack', '--webpack'])(
  'Next.js with %s, in a client component, a route and the handler',
  async (bundler) => {
    await writeMounted('Next.js', 'app/veilsig/[route]/route.js');
    await run(tool('next'), ['build', bundler]);
    const url = await start(tool('next'), ['start', '--hostname', '127.0.0.1', '--port', '0']);
    const evaluate = await open(url);
    expect([await evaluate('flow()'), await evaluate('pooled()')]).toEqual([flowOn('wasm'), POOLED]);
    expect(await (await fetch(`${url}api`)).json()).toEqual(flowOn('wasm'));
    expect(await (await fetch(`${url}api`, { method: 'POST' })).json()).toEqual(POOLED);
    await expectServiceAt(url);
  },
);

test.each([
  ['deno', ['run', '--allow-read']],
  ['bun', []],
])('%s, with a pool that is never closed', async (name, args) => {
  expect(JSON.parse(await run(tool(name), [...args, 'src/program.js']))).toEqual([flowOn('wasm'), POOLED]);
});

test('the handler in Deno', async () => {
  const [before, after] = ["const [hostname, port] = ['127.0.0.1', 0];", 'console.log(JSON.stringify(server.addr));'];
  await writeMounted('Deno', 'src/deno-service.js', { before, after });
  await expectServiceAt(await start(tool('deno'), ['run', '--allow-net=127.0.0.1', 'src/deno-service.js']));
});

test('auto takes JavaScript in Bun without its JIT, which interprets wasm', async () => {
  const printed = await run(tool('bun'), ['src/program.js'], { BUN_JSC_useJIT: '0' });
  expect(JSON.parse(printed)).toEqual([flowOn('js'), POOLED]);
});
