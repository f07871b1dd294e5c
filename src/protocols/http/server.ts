// Requests as checked values, and results and refusals as responses.
import { type ErrorCode, fail, reasonOf, VeilsigError } from '../../core/errors.js';
import { describe, objectOf } from '../../core/input.js';
import { expectWithin, mediaTypeOf, streamed } from './messages.js';

/** Any other code is the sender's mistake: 400. */
const STATUS: Partial<Record<ErrorCode, number>> = {
  'invalid-signature': 403,
  invitation: 403,
  revoked: 403,
  duplicate: 409,
  'slot-taken': 409,
  'stale-signature': 409,
  'stale-key': 409,
  'too-large': 413,
  quota: 429,
  busy: 503,
  unavailable: 503,
};

/** What a route answers. A `body` that is neither text nor bytes goes as JSON. */
export interface Answer {
  status?: number;
  body?: string | Uint8Array<ArrayBuffer> | object;
  headers?: Record<string, string>;
}

export const refusal = (status: number, code: ErrorCode, message: string): Answer => ({
  status,
  body: { code, message },
});

/** A failure on our side may name a store's host, so the sender learns nothing of it. */
export function answerTo(error: unknown, onError: (error: unknown) => void): Answer {
  const status = error instanceof VeilsigError ? (STATUS[error.code] ?? 400) : 503;
  const { code, message } = error instanceof VeilsigError ? error : { code: 'unavailable' as const, message: '' };
  if (status < 500) return refusal(status, code, message);
  if (code !== 'busy') onError(error);
  return {
    ...refusal(status, code, 'the service cannot answer now: try again shortly'),
    headers: { 'retry-after': '1' },
  };
}

export const asOurs = (cause: unknown): VeilsigError =>
  cause instanceof VeilsigError && STATUS[cause.code] === 503
    ? cause
    : new VeilsigError('unavailable', reasonOf(cause), { cause });

/** Runs work whose failure is never the sender's fault. */
export async function ours<T>(work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    throw asOurs(cause);
  }
}

export function responseOf({ status = 200, body, headers }: Answer, more?: Record<string, string>): Response {
  const isBytes = body instanceof Uint8Array;
  const isJson = typeof body === 'object' && !isBytes;
  const type = isJson ? 'application/json' : isBytes ? 'application/octet-stream' : 'text/plain; charset=utf-8';
  const all = {
    'content-type': type,
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...headers,
    ...more,
  };
  return new Response(isJson ? JSON.stringify(body) : (body as BodyInit | undefined), { status, headers: all });
}

/** The default `onError`. It writes at most once a second. */
export function logger(): (error: unknown) => void {
  let last = 0;
  return (error) => {
    if (Math.abs(Date.now() - last) < 1000) return;
    last = Date.now();
    console.error(error);
  };
}

/** By its shape, since servers bring classes of their own. */
export function expectRequest(request: Request): Request {
  if (typeof request?.url === 'string' && typeof request.headers?.get === 'function') return request;
  return fail('invalid-argument', `expected a Request of the Fetch API, not ${describe(request)}`);
}

/** A body that is cut short is `busy`: a client gives up on a refusal, and this may be the retry of an answered request. */
export async function bytesOf(request: Request, limit: number): Promise<Uint8Array> {
  try {
    const declared = request.headers.get('content-length');
    if (declared === null) return await streamed(request.body, limit, 'request');
    expectWithin(Number(declared), limit, 'request');
    const whole = new Uint8Array(await request.arrayBuffer());
    expectWithin(whole.length, limit, 'request');
    return whole;
  } catch (error) {
    throw error instanceof VeilsigError ? error : new VeilsigError('busy', 'the body was cut short');
  }
}

/** Another site's form cannot send this type, so it cannot enrol someone by their cookies. */
export async function jsonOf(request: Request, limit: number): Promise<Record<string, unknown>> {
  if (mediaTypeOf(request) !== 'application/json') {
    fail('invalid-argument', 'the request must have the content type application/json');
  }
  const bytes = await bytesOf(request, limit);
  try {
    return objectOf(JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes)), 'the body');
  } catch (error) {
    if (error instanceof VeilsigError) throw error;
    return fail('malformed', 'the body is not JSON in UTF-8');
  }
}

export const textIn = (body: Record<string, unknown>, name: string): string =>
  typeof body[name] === 'string'
    ? body[name]
    : fail('invalid-argument', `${name} must be a string, not ${describe(body[name])}`);
