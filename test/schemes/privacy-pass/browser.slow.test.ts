// The client in a real browser: two tabs on IndexedDB, with the issuer and the guarded route on two other origins.
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { replyFrom } from '../../../bench/built/serve.js';
import { describeBrowser, launchBrowser } from '../../support/browser.js';
import { ROOT } from '../../support/built.js';
import { deploy, KITS, listen, posts, tokensAt } from './support.js';

const folder = join(ROOT, '.cache', 'privacy-pass-page');
const COOKIE = 'session=ada';

async function servePage(request) {
  const { pathname } = new URL(request.url);
  const headers = { 'content-type': 'text/html', 'set-cookie': COOKIE, 'referrer-policy': 'unsafe-url' };
  if (pathname === '/')
    return new Response('<!doctype html><script type="module" src="page.js"></script>', { headers });
  const { body, ...init } = await replyFrom(folder, pathname);
  return new Response(body, init);
}

/** What the manual asks of a route on another origin. */
const shared = (route, page) => async (request) => {
  const response = request.method === 'OPTIONS' ? new Response() : await route(request);
  response.headers.set('access-control-allow-origin', page);
  response.headers.set('access-control-allow-headers', 'authorization');
  return response;
};

describeBrowser('Privacy Pass in a browser', () => {
  let browser: Awaited<ReturnType<typeof launchBrowser>>;
  beforeAll(async () => {
    const entryPoints = [join(ROOT, 'test/schemes/privacy-pass/page.ts')];
    await build({ entryPoints, bundle: true, splitting: true, format: 'esm', outdir: folder });
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  test.each(KITS)('type $type', async (kit) => {
    const app = await listen();
    const { site, issuer } = await deploy(kit, {
      issuer: { cors: [app.url] },
      origin: { context: 'window', maxAge: 31_000_000 },
    });
    const route = site.answer;
    [app.answer, site.answer] = [servePage, shared(route, app.url)];
    const context = await browser.newContext();
    onTestFinished(() => context.close());
    const tabs = [await context.newPage(), await context.newPage()];
    for (const tab of tabs)
      await tab.goto(`${app.url}/?settings=${JSON.stringify({ type: kit.type, issuer: issuer.url })}`);

    const postThrice = async (url) => {
      const { client, backend } = await globalThis.ready;
      const post = async (body) => (await client.fetch(url, { method: 'POST', body })).text();
      return [backend, ...(await Promise.all(['a', 'b', 'c'].map(post)))];
    };
    const answers = await Promise.all(tabs.map((tab) => tab.evaluate(postThrice, site.url)));
    expect(answers).toEqual(Array(2).fill(['wasm', 'POST a', 'POST b', 'POST c']));
    expect([tokensAt(site).length, new Set(tokensAt(site)).size]).toEqual([6, 6]);

    const all = [...site.requests, ...issuer.requests];
    expect(all.filter(({ headers }) => headers.get('cookie') === COOKIE)).toEqual(posts(issuer));
    expect(all.filter(({ headers }) => headers.has('referer'))).toEqual([]);

    // A validator from one paid response would link the next token to it.
    const tagged = { etag: '"ada"', 'cache-control': 'no-cache' };
    app.answer = () => new Response('tagged', { headers: tagged });
    const get = async (url) => (await (await globalThis.ready).client.fetch(url)).text();
    for (let i = 0; i < 2; i++) expect(await tabs[0].evaluate(get, `${app.url}/tagged`)).toBe('tagged');
    expect(app.requests.filter(({ headers }) => headers.has('if-none-match'))).toEqual([]);

    // Tokens with a context go when the browser comes back on a network.
    const held = () =>
      tabs[0].evaluate(
        async () => (await Array.fromAsync((await globalThis.ready).store.list('privacy-pass/token/'))).length,
      );
    await tabs[0].evaluate(async (url) => (await globalThis.ready).client.prefetch(url), site.url);
    expect(await held()).toBeGreaterThan(3);
    await tabs[0].evaluate(() => dispatchEvent(new Event('online')));
    await expect.poll(held, { timeout: 60_000 }).toBe(0);
  });
});
