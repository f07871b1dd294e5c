// What clients need too of requests and responses.
import { join } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';

/** For a request that must say nothing of its sender, and go nowhere else. */
export const ANONYMOUS = {
  credentials: 'omit',
  referrerPolicy: 'no-referrer',
  cache: 'no-store',
  redirect: 'error',
} as const;

/** Without its parameters, in lower case. */
export const mediaTypeOf = ({ headers }: Request | Response): string =>
  (headers.get('content-type') ?? '').split(';', 1)[0].trim().toLowerCase();

export function expectWithin(length: number, limit: number, what: string): void {
  if (length > limit) fail('too-large', `the ${what} has more than ${limit} bytes, which is the limit`);
}

/** Reads no further than the piece that passes `limit`. */
export async function streamed(body: Body['body'], limit: number, what: string): Promise<Uint8Array> {
  const [reader, parts] = [body?.getReader(), [] as Uint8Array[]];
  for (let length = 0, part = await reader?.read(); part?.value; part = await reader?.read()) {
    length += part.value.length;
    if (length > limit) reader?.releaseLock();
    expectWithin(length, limit, what);
    parts.push(part.value);
  }
  return join(parts);
}
