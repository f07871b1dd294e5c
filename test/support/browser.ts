// Real browsers, and a folder served to them on the loopback interface.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';
import { chromium, firefox } from 'playwright-core';
import { chromiumPath, firefoxPath } from '../../bench/targets/browsers.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript' };

/** A name for the loopback interface under which a page is not a secure context. */
export const INSECURE_HOST = 'insecure.test';

/** Chromium, or Firefox if TEST_BROWSER says so. */
export const launchBrowser = () =>
  process.env.TEST_BROWSER === 'firefox'
    ? firefox.launch({
        channel: 'moz-firefox',
        executablePath: firefoxPath(),
        firefoxUserPrefs: { 'network.dns.localDomains': INSECURE_HOST },
      })
    : chromium.launch({
        executablePath: chromiumPath(),
        args: [`--host-resolver-rules=MAP ${INSECURE_HOST} 127.0.0.1`],
      });

/** `served` collects the content of each file that is asked for. */
export async function serveFolder(folder, headers = {}) {
  const served = new Map();
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, 'http://localhost').pathname.replace(/\/$/, '/index.html');
    const body = await readFile(join(folder, path)).catch(() => undefined);
    if (body) served.set(path, body);
    response
      .writeHead(body ? 200 : 404, { 'content-type': TYPES[extname(path)] ?? 'text/plain', ...headers })
      .end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    served,
    close: () => server.close().closeAllConnections(),
  };
}
