// The built suite, and the ways in which a page gets it.
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { bundleBrowser, bundleNode } from './bundle.js';

const CACHE = fileURLToPath(new URL('../../.cache/', import.meta.url));

/** Isolation makes the timer 20 to 50 times finer. */
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

export class Site {
  readonly dir: string;
  readonly #port: number;
  #node?: Promise<string>;
  #browser?: Promise<void>;
  #server?: Promise<Server>;

  constructor(port = 0) {
    mkdirSync(CACHE, { recursive: true });
    this.dir = mkdtempSync(join(CACHE, 'bench-'));
    this.#port = port;
  }

  nodeScript(): Promise<string> {
    this.#node ??= bundleNode(join(this.dir, 'node'));
    return this.#node;
  }

  #built(): Promise<void> {
    this.#browser ??= bundleBrowser(join(this.dir, 'browser'));
    return this.#browser;
  }

  async respond(path: string): Promise<{ status: number; headers: Record<string, string>; body: Buffer | string }> {
    await this.#built();
    const name = /^\/([\w.-]+\.(?:js|html))$/.exec(path === '/' ? '/index.html' : path)?.[1];
    const body = name && (await readFile(join(this.dir, 'browser', name)).catch(() => undefined));
    if (!body) return { status: 404, headers: ISOLATION, body: 'Not found' };
    const type = name.endsWith('.js') ? 'text/javascript' : 'text/html';
    return { status: 200, headers: { ...ISOLATION, 'content-type': `${type}; charset=utf-8` }, body };
  }

  /** Serves the page on the loopback interface. */
  async port(): Promise<number> {
    this.#server ??= this.#listen();
    return ((await this.#server).address() as AddressInfo).port;
  }

  async url(): Promise<string> {
    return `http://127.0.0.1:${await this.port()}/`;
  }

  async #listen(): Promise<Server> {
    await this.#built();
    const server = createServer(async (request, response) => {
      const { status, headers, body } = await this.respond(request.url?.split('?')[0] ?? '/');
      response.writeHead(status, headers).end(body);
    });
    await once(server.listen(this.#port, '127.0.0.1'), 'listening');
    return server;
  }

  async close(): Promise<void> {
    const server = await this.#server?.catch(() => undefined);
    server?.close().closeAllConnections();
    rmSync(this.dir, { recursive: true, force: true });
  }
}
