// The packed package in apps whose tools the checkout has anyway.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { beforeAll, describe, expect, test } from 'vitest';
import { downloadOf, downloadsOf, MEMBER, ON_DEMAND, passDownloads } from '../../bench/built/download.js';
import { CATALOGUE, GROUP_SCHEMES } from '../../src/catalogue.js';
import { INSECURE_HOST } from '../support/browser.js';
import { ROOT } from '../support/built.js';
import { expectServiceAt, writeMounted } from './service.js';
import {
  app,
  BUDGET,
  BUDGET_WITH_BOOKS,
  expectLeanApp,
  expectViteWorks,
  flowOn,
  open,
  POOLED,
  run,
  serve,
  start,
  tarball,
  writePage,
} from './support.js';

const tool = (name) => join(ROOT, 'node_modules/.bin', name);

test('publint and attw find nothing', async () => {
  const results = await Promise.all([
    run(tool('publint'), [tarball, '--strict']),
    run(tool('attw'), [tarball, '--profile', 'esm-only', '--no-definitely-typed', '--format', 'json']),
  ]);
  expect(results[0]).toContain('All good');
  expect(JSON.parse(results[1]).analysis.types).toEqual({ kind: 'included' });
});

test.each(['nodenext', 'preserve'])(
  'the types fit fetch, workers and wasm imports under strict and %s',
  async (module) => {
    expect(
      await run(tool('tsc'), ['--strict', '--noEmit', '--target', 'es2022', '--module', module, 'types/use.ts']),
    ).toBe('');
  },
);

test.each([...GROUP_SCHEMES.filter((name) => CATALOGUE[name].family === 'pairing'), 'bls', 'ps06', 'bbs', 'tpm-daa'])(
  'an app with %s downloads at most 65 kB on the wasm path, and no noble-curves',
  async (name) => {
    // The budget is for a page that joins, signs and verifies.
    const downloads = downloadsOf(name, app, name === 'membership' ? MEMBER : '*');
    expect(downloads).not.toEqual([]);
    for (const { sources } of downloads) expect(sources.join()).not.toContain('@noble/curves');
    for (const { sources } of downloads) expect(/generated\/bn-p256/.test(sources.join())).toBe(name === 'tpm-daa');
    const sizes = downloads.map(({ bytes }) => bytes);
    console.log(`${name}: at most ${Math.max(...sizes)} bytes gzipped`);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(BUDGET);
  },
);

test.each([
  [1, 'p384', /\/(rsa|type2|bls12-381|bn254|p256)|@noble\/curves/],
  [2, 'rsa', /\/(p384|type1|bls12-381|bn254|p256)|@noble\/curves/],
] as const)('Privacy Pass type %i downloads at most 45 kB, with no arithmetic but %s', (type, kernel, foreign) => {
  const downloads = passDownloads(type, app);
  expect(downloads).not.toEqual([]);
  for (const { bytes, sources } of downloads) {
    expect(sources.join()).toMatch(new RegExp(`generated/${kernel}.*type${type}|type${type}.*generated/${kernel}`));
    expect(sources.filter((path) => foreign.test(path))).toEqual([]);
    expect(bytes).toBeLessThanOrEqual(45_000);
  }
});

test('hdmr18 downloads at most 60 kB', () => {
  expect(downloadOf('hdmr18', app)).toBeLessThanOrEqual(60_000);
});

test('bbs, with both extensions, downloads no more than xsgs', () => {
  expect(downloadOf('bbs', app)).toBeLessThanOrEqual(downloadOf('xsgs', app));
});

test("a member's page is within 10 kB of xsgs, and holds no code of the committee", () => {
  expect(downloadOf('membership', app, MEMBER) - downloadOf('xsgs', app)).toBeLessThanOrEqual(10_000);
  expect(downloadOf('membership', app)).toBeLessThanOrEqual(BUDGET_WITH_BOOKS);
  const [[member], [whole]] = [downloadsOf('membership', app, MEMBER), downloadsOf('membership', app, '*', ON_DEMAND)];
  // Names and messages of the ceremony, the opening, the audit and the books, which survive minifying.
  for (const text of ['handOver', 'trusteeKeygen', 'the share of trustee', 'audit', 'a restore was cut off']) {
    expect([member.code.includes(text), whole.code.includes(text)], text).toEqual([false, true]);
  }
});

test("the service's client alone bundles no code of the handler, the books or the committee", () => {
  // In one file, so that what would load on demand shows too.
  const bundled = (contents) =>
    buildSync({ stdin: { contents, resolveDir: app }, bundle: true, minify: true, format: 'esm', write: false })
      .outputFiles[0].text;
  const alone = bundled("export { client } from 'veilsig/service'");
  const whole = bundled("export * from 'veilsig/service'; export * from 'veilsig/membership'");
  const handler = ['no such route', 'access-control-allow-origin', 'delivered/', 'by invitation only'];
  const books = ['a restore was cut off', 'this invitation has expired'];
  for (const text of [...handler, ...books, 'handOver', 'trusteeKeygen', 'the share of trustee', 'audit']) {
    expect([alone.includes(text), whole.includes(text)], text).toEqual([false, true]);
  }
  expect(downloadOf('service', app, '{ client }')).toBeLessThanOrEqual(BUDGET_WITH_BOOKS);
});

const ON_LOOPBACK = "{ host: '127.0.0.1', port: 0 }";
const LISTEN = `server.listen(${ON_LOOPBACK}, () => console.log(JSON.stringify(server.address())));`;

test.each([
  ['Fastify', "const app = require('fastify')();", `console.log(await app.listen(${ON_LOOPBACK}));`],
  ['Hono', "const app = new (require('hono').Hono)();", `const server = createAdaptorServer(app); ${LISTEN}`],
  ['node:http', '', LISTEN],
])('the handler in %s, as the manual mounts it', async (host, made, after) => {
  const before = `
    import { createServer } from 'node:http';
    import { createRequire } from 'node:module';
    const require = createRequire(${JSON.stringify(ROOT)});
    const { createAdaptorServer, getRequestListener } = require('@hono/node-server');
    ${made}`;
  await writeMounted(host, 'src/node-service.js', { before, after });
  await expectServiceAt(await start(process.execPath, ['src/node-service.js']));
});

test('Vite, built and in development', () => expectViteWorks(tool('vite'), 'vite'));

test('esbuild, where the pool needs its worker named', async () => {
  const flags = ['--bundle', '--splitting', '--minify', '--format=esm', '--outdir=esbuild'];
  await run(tool('esbuild'), ['src/page.js', ...flags]);
  await run(tool('esbuild'), ['src/worker.js', ...flags]);
  writePage('esbuild/index.html', 'page.js');
  const evaluate = await expectLeanApp(
    'esbuild',
    "pooled({ worker: () => new Worker('worker.js', { type: 'module' }) })",
  );
  await expect(evaluate('pooled()')).rejects.toThrow(/could not load.*\{ worker \}/);
});

describe('a module script with no bundler', () => {
  const PACKAGE = '/node_modules/veilsig/dist';

  beforeAll(() => {
    cpSync(join(app, 'src'), join(app, 'plain'), { recursive: true });
    for (const path of ['flow.js', 'pooled.js'].map((name) => join(app, 'plain', name))) {
      const byUrl = (_, entry = 'index') => `'../node_modules/veilsig/dist/browser/entries/${entry}.js'`;
      writeFileSync(path, readFileSync(path, 'utf8').replace(/'veilsig(?:\/(\w+))?'/g, byUrl));
    }
    writePage('plain/index.html', 'page.js');
  });

  const openPlain = async (headers?) => open(`${(await serve('.', headers)).url}plain/`);

  test("under default-src 'self' falls back, and says why if wasm is demanded", async () => {
    const evaluate = await openPlain({ 'content-security-policy': "default-src 'self'" });
    expect([await evaluate('flow()'), await evaluate('pooled()')]).toEqual([flowOn('js'), POOLED]);
    await expect(evaluate("flow({ backend: 'wasm' })")).rejects.toThrow("allow 'wasm-unsafe-eval'");
  });

  test("under 'wasm-unsafe-eval' runs wasm", async () => {
    const evaluate = await openPlain({ 'content-security-policy': "default-src 'self' 'wasm-unsafe-eval'" });
    expect([await evaluate('flow()'), await evaluate("pooled({ backend: 'wasm' })")]).toEqual([flowOn('wasm'), POOLED]);
  });

  test('works from another origin, in a page that is not a secure context', async () => {
    const { url } = await serve('.', { 'access-control-allow-origin': '*' });
    writePage('plain/far.html', `${url}plain/page.js`);
    const evaluate = await open(`${url.replace('127.0.0.1', INSECURE_HOST)}plain/far.html`);
    const results = [await evaluate('isSecureContext'), await evaluate('flow()'), await evaluate('pooled()')];
    expect(results).toEqual([false, flowOn('wasm'), POOLED]);
  });

  test('has a pool that notices a killed worker, and recovers', async () => {
    const evaluate = await openPlain();
    const outcome = await evaluate(
      `killed(() => new Worker('${PACKAGE}/browser/entries/worker.js', { type: 'module' }))`,
    );
    expect(outcome).toEqual([expect.stringMatching(/^a worker died \(it was closed\)/), 'ann']);
  });

  test('can use the unbundled files through an import map', async () => {
    const imports = {
      veilsig: `${PACKAGE}/entries/index.js`,
      'veilsig/hdmr18': `${PACKAGE}/entries/hdmr18.js`,
      'veilsig/workers': `${PACKAGE}/entries/workers.js`,
      '@noble/': '/node_modules/@noble/',
    };
    const map = `<script type="importmap">${JSON.stringify({ imports })}</script>`;
    writeFileSync(join(app, 'mapped.html'), `${map}<script type="module" src="src/page.js"></script>`);
    const evaluate = await open(`${(await serve('.')).url}mapped.html`);
    expect([await evaluate('flow()'), await evaluate("flow({ backend: 'js' })")]).toEqual([
      flowOn('wasm'),
      flowOn('js'),
    ]);
    expect(await evaluate('pooled()')).toEqual(POOLED);
  });
});
