// A W3C WebDriver client, as far as the harness needs one.
import { messageOf } from '../suite/errors.js';
import type { Evaluate } from './page.js';
import type { Launch } from './target.js';

export interface WebDriver {
  capabilities: Record<string, unknown>;
  goto(url: string): Promise<unknown>;
  evaluate: Evaluate;
  execute(script: string): Promise<unknown>;
}

/** `fetch` refuses a URL that holds credentials, and prints it, so they go in a header. */
function splitCredentials(endpoint: string): { base: string; query: string; headers: Record<string, string> } {
  const { username, password, origin, pathname, search } = new URL(endpoint);
  const basic = Buffer.from(`${decodeURIComponent(username)}:${decodeURIComponent(password)}`).toString('base64');
  const headers = { 'content-type': 'application/json', ...(username && { authorization: `Basic ${basic}` }) };
  return { base: origin + pathname.replace(/\/$/, ''), query: search, headers };
}

export async function connectWebDriver(endpoint: string, capabilities: object, launch: Launch): Promise<WebDriver> {
  const { base, query, headers } = splitCredentials(endpoint);
  async function call(method: string, path: string, body?: object): Promise<unknown> {
    const request = { method, headers, body: JSON.stringify(body), signal: AbortSignal.timeout(launch.timeoutMs) };
    const response = await fetch(base + path + query, request).catch((error) => {
      if (error.name === 'TimeoutError')
        throw new Error(`the device did not answer within ${launch.timeoutMs / 1000} s`);
      throw new Error(`the connection to the WebDriver server failed: ${messageOf(error.cause ?? error)}`);
    });
    const text = await response.text();
    const value = /^\s*\{/.test(text) ? JSON.parse(text).value : undefined;
    if (response.ok && value !== undefined) return value;
    throw new Error(`the WebDriver server answered ${response.status}: ${value?.message ?? text.split('\n')[0]}`);
  }
  const session = (await call('POST', '/session', { capabilities: { alwaysMatch: capabilities } })) as {
    sessionId: string;
    capabilities?: Record<string, unknown>;
  };
  const path = `/session/${session.sessionId}`;
  launch.defer(() => call('DELETE', path));
  const execute = (script: string): Promise<unknown> => call('POST', `${path}/execute/sync`, { script, args: [] });
  return {
    capabilities: session.capabilities ?? {},
    goto: (url) => call('POST', `${path}/url`, { url }),
    evaluate: (expression) => execute(`return ${expression}`),
    execute,
  };
}

export const engineOf = ({ capabilities: { browserName, browserVersion } }: WebDriver): string | undefined =>
  browserName && browserVersion ? `${browserName} ${browserVersion}` : undefined;
