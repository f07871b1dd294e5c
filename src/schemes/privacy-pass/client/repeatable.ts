// The application's request, which goes out again with a token.
import { fail } from '../../../core/errors.js';
import type { Send } from './remote.js';

/** What `fetch` itself takes off a request that is redirected to another origin. */
const PRIVATE_HEADERS = ['authorization', 'proxy-authorization', 'cookie', 'host'];

export class Repeatable {
  #request: Request;
  readonly #init: RequestInit;
  readonly #signal: AbortSignal | undefined;

  constructor(
    private readonly deliver: Send,
    input: RequestInfo | URL,
    init: RequestInit | undefined,
  ) {
    this.#request = new Request(input, init);
    const { credentials, referrer, referrerPolicy } = this.#request;
    // The caller's own signal: Node forgets to pass an abort on to a copy that it has collected.
    this.#signal = (init?.signal === undefined ? (input as Request).signal : init.signal) ?? undefined;
    this.#init = {
      referrer,
      ...init,
      ...{ method: undefined, headers: undefined, body: undefined, signal: this.#signal },
      // A cookie or a page's address would say whose token this is, so they go only if the caller asks.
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
    const { method, headers, cache, integrity, url: asked } = this.#request;
    if (!redirected) return new URL(asked);
    if (method !== 'GET' && method !== 'HEAD') {
      fail('invalid-argument', `a ${method} that was redirected may have had its effect: send it to ${url} yourself`);
    }
    this.#request = new Request(url, { method, headers, cache, integrity });
    if (new URL(url).origin !== new URL(asked).origin) {
      for (const name of PRIVATE_HEADERS) this.#request.headers.delete(name);
    }
    return new URL(url);
  }

  /** Stops waiting when the caller aborts. The work goes on, so tokens that are paid for reach the store. */
  unlessAborted<T>(work: Promise<T>): Promise<T> {
    const signal = this.#signal;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal?.reason);
      if (signal?.aborted) abort();
      signal?.addEventListener('abort', abort);
      work.then(resolve, reject).finally(() => signal?.removeEventListener('abort', abort));
    });
  }
}
