// The client's requests. Only one of them has cookies.
import { type ErrorCode, fail, reasonOf, VeilsigError } from '../../core/errors.js';
import { describe } from '../../core/input.js';
import { ANONYMOUS } from '../../protocols/http/messages.js';
import type { ClientOptions } from '../api.js';
import { CLOSED } from '../exchange.js';

const SILENCE_MS = 60_000;

/** The server's word that a ticket's period has ended without it. */
export class Closed extends VeilsigError {}

/** Whether a failure says nothing about the request, which may even have been carried out. */
export const isPassing = (error: unknown): boolean =>
  !(error instanceof VeilsigError) || error.code === 'unavailable' || error.code === 'busy';

export class Remote {
  readonly #base: string;

  constructor(
    url: unknown,
    private readonly send: NonNullable<ClientOptions['fetch']> = (...given) => fetch(...given),
  ) {
    if (typeof url !== 'string' && !(url instanceof URL))
      fail('invalid-argument', `the URL must be a string, not ${describe(url)}`);
    if (/[?#]/.test(`${url}`))
      fail('invalid-argument', 'the URL must have no query or fragment, which could mark a member');
    if (typeof send !== 'function') fail('invalid-argument', `fetch must be a function, not ${describe(send)}`);
    this.#base = `${url}`.replace(/\/?$/, '/');
  }

  bytes(route: string): Promise<Uint8Array> {
    return this.#call(route, {}, async (response) => {
      if (response.headers.get('content-type')?.includes('html')) throw new Error('a page came in place of the answer');
      return new Uint8Array(await response.arrayBuffer());
    });
  }

  /** A GET, or with a body a POST. The answer must have this field as text, as a captive portal's has not. */
  json<T extends object>(
    route: string,
    body?: object,
    field?: keyof T & string,
    credentials: RequestCredentials = 'omit',
  ): Promise<T> {
    const init = body && {
      method: 'POST',
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
    };
    return this.#call(route, { ...init, credentials }, async (response) => {
      const answer = await response.json();
      if (!answer || (field && typeof answer[field] !== 'string'))
        throw new Error('the answer is not that of a handler');
      return answer;
    });
  }

  async #call<T>(route: string, init: RequestInit, read: (response: Response) => Promise<T>): Promise<T> {
    const { send } = this;
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), SILENCE_MS);
    try {
      const response = await send(this.#base + route, { ...ANONYMOUS, ...init, signal: controller.signal });
      if (response.ok) return await read(response);
      const { code, message } = ((await response.json().catch(() => undefined)) ?? {}) as {
        code?: ErrorCode;
        message?: string;
      };
      // A proxy's refusal is none of the handler's.
      if (typeof message !== 'string' || !code || !REFUSALS.includes(code))
        throw new Error(`the status is ${response.status}`);
      throw new (response.status === CLOSED ? Closed : VeilsigError)(code, message);
    } catch (cause) {
      if (cause instanceof VeilsigError) throw cause;
      throw new VeilsigError('unavailable', `${this.#base + route} failed: ${reasonOf(cause)}`, { cause });
    } finally {
      clearTimeout(timer);
    }
  }
}

const REFUSALS =
  /* @__PURE__ */ `malformed wrong-kind wrong-scheme wrong-suite wrong-group unsupported-version invalid-argument
  invalid-signature invalid-proof revoked stale-signature stale-key invitation duplicate slot-taken busy quota too-large
  unavailable`.split(/\s+/);
