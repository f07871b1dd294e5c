// An issuer that the application allows, as a client or an origin reaches it. Nothing here follows a redirect.
import { textDecoder } from '../../../core/bytes.js';
import { fail, reasonOf, VeilsigError } from '../../../core/errors.js';
import { describe, hookOf } from '../../../core/input.js';
import { ANONYMOUS, mediaTypeOf, streamed } from '../../../protocols/http/messages.js';
import { DIRECTORY_PATH, DIRECTORY_TYPE, type Directory, EARLY_DIRECTORY_PATH, readDirectory } from '../directory.js';
import { canonical, isSecure, urlOf } from '../names.js';
import type { Type } from '../wire.js';

export type Send = (request: Request | string, init: RequestInit) => Promise<Response>;

const SILENCE_MS = 30_000;
const LONGEST_DIRECTORY = 1 << 18;
/** Seconds for which a directory is kept if it does not say, and at most. */
const [USUAL_AGE, LONGEST_AGE] = [300, 86_400];

export const sendOf = (given: Send | undefined): Send => hookOf(given, 'fetch') ?? ((...all) => fetch(...all));

/** A name, or a URL with nothing after its port. */
export function siteOf(site: unknown, what: string): URL {
  if (typeof site !== 'string' && !(site instanceof URL)) {
    fail('invalid-argument', `${what} must be a name or a URL, not ${describe(site)}`);
  }
  const url = urlOf(canonical(`${site}`) ? `https://${site}` : `${site}`);
  if (url && isSecure(url) && url.href === `${url.origin}/`) return url;
  return fail(
    'invalid-argument',
    `${what} must be like issuer.example or https://issuer.example, and http only on loopback`,
  );
}

export interface Reply {
  status: number;
  type: string;
  headers: Headers;
  body: Uint8Array;
}

export async function call(send: Send, url: URL, init: RequestInit, limit: number): Promise<Reply> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), SILENCE_MS);
  try {
    // Not `error`, which workerd lacks.
    const response = await send(url.href, { ...ANONYMOUS, ...init, redirect: 'manual', signal: controller.signal });
    const { status, headers, redirected } = response;
    // A browser hides a redirect's status as 0, and a `fetch` of the caller's own may have followed it.
    if (redirected || status === 0 || (status >= 300 && status < 400)) throw new Error('it redirects');
    return { status, headers, type: mediaTypeOf(response), body: await streamed(response.body, limit, 'answer') };
  } catch (cause) {
    controller.abort();
    const deeper = cause instanceof Error && cause.cause ? ` (${reasonOf(cause.cause)})` : '';
    throw new VeilsigError('unavailable', `${url.href} failed: ${reasonOf(cause)}${deeper}`, { cause });
  } finally {
    clearTimeout(timer);
  }
}

export function refuse(url: URL, { status, type, body }: Reply): never {
  const said = status >= 400 && !type.includes('html') ? textDecoder().decode(body.subarray(0, 300)) : type;
  const code = [401, 403, 429].includes(status) ? 'quota' : 'unavailable';
  return fail(code, `${url.href} answered with status ${status}: ${said.replace(/[^ -~]/g, ' ')}`);
}

function freshSeconds(headers: Headers): number {
  const control = headers.get('cache-control') ?? '';
  if (/no-(store|cache)/i.test(control)) return 0;
  const age = Number(/(?:^|[\s,])max-age="?(\d+)/i.exec(control)?.[1] ?? USUAL_AGE);
  return Math.min(age - (Number(headers.get('age')) || 0), LONGEST_AGE);
}

/** Sends no cookie, and leaves out the browser's cache, whose validators can mark a user. */
export async function fetchDirectory(
  send: Send,
  site: URL,
  type: Type,
): Promise<Directory & { url: URL; until: number }> {
  const get = (url: URL): Promise<Reply> => call(send, url, { headers: { accept: DIRECTORY_TYPE } }, LONGEST_DIRECTORY);
  const url = new URL(DIRECTORY_PATH, site);
  let reply = await get(url);
  if (reply.status === 404) reply = await get(new URL(EARLY_DIRECTORY_PATH, site));
  if (reply.status !== 200) refuse(url, reply);
  return { ...readDirectory(reply.body, type), url, until: Date.now() + 1000 * freshSeconds(reply.headers) };
}
