// The application's request, which goes out again with a token.
import { fail } from '../../../core/errors.js';
import { isSecure, nameAt } from '../names.js';
import type { Send } from './remote.js';

/** What `fetch` itself takes off a request that is redirected to another origin. */
const PRIVATE_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

export class Repeatable {
  /** The site that the application called, whatever the redirects. */
  readonly called: string;
  readonly signal: AbortSignal | undefined;
  #request: Request;
  readonly #init: RequestInit;

  constructor(
    private readonly deliver: Send,
    input: RequestInfo | URL,
    init: RequestInit | undefined,
  ) {
    this.#request = new Request(input, init);
    const { cache = 'default', credentials, referrer, referrerPolicy, url } = this.#request;
    this.called = nameAt(new URL(url));
    // The caller's own signal: Node forgets to pass an abort on to a copy that it has collected.
    this.signal = (init?.signal === undefined ? (input as Request).signal : init.signal) ?? undefined;
    this.#init = {
      referrer,
      ...init,
      ...{ method: undefined, headers: undefined, body: undefined, signal: this.signal },
      // A cookie, a page's address or a cache's validator would say whose token this is, so they go only if the caller asks.
      cache: init?.cache ?? (cache === 'default' ? 'no-store' : cache),
      credentials: init?.credentials ?? (credentials === 'include' ? 'include' : 'omit'),
      referrerPolicy: referrerPolicy || 'no-referrer',
    };
  }

  send(authorization?: string): Promise<Response> {
    const [deliver, copy] = [this.deliver, this.#request.clone()];
    if (authorization) copy.headers.set('authorization', authorization);
    return deliver(copy, this.#init);
  }

  /** Who gave this response. After a redirect the request goes straight there, so no stop on the way sees the token. */
  follow({ redirected, url }: Response): URL {
    const { method, headers, integrity, url: asked } = this.#request;
    if (!redirected) return new URL(asked);
    if (method !== 'GET' && method !== 'HEAD') {
      fail('invalid-argument', `a ${method} that was redirected may have had its effect: send it to ${url} yourself`);
    }
    const last = new URL(url);
    this.#request = new Request(url, { method, headers, integrity });
    if (last.origin !== new URL(asked).origin) {
      // A name has no scheme, so http://site:443 would pass for the site.
      if (!isSecure(last)) fail('wrong-group', `the request was redirected to ${last.origin}, which is not HTTPS`);
      for (const name of PRIVATE_HEADERS) this.#request.headers.delete(name);
    }
    return last;
  }

  /** Stops waiting when the caller aborts. The work goes on, so tokens that are paid for reach the store. */
  unlessAborted<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      if (signal?.aborted) abort();
      signal?.addEventListener('abort', abort);
      work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
    });
  }
}
