// An issuer's directory (RFC 9578, section 4), as others read it.
import { type Bytes, textDecoder } from '../../core/bytes.js';
import { attempt, fail } from '../../core/errors.js';
import { base64In } from './headers.js';
import type { Type } from './wire.js';

export const DIRECTORY_PATH = '/.well-known/private-token-issuer-directory';
export const EARLY_DIRECTORY_PATH = '/.well-known/token-issuer-directory';
export const DIRECTORY_TYPE = 'application/private-token-issuer-directory';

export interface Listed {
  type: Type;
  publicKey: Bytes;
  /** In milliseconds. */
  notBefore: number;
}

export interface Directory {
  requestUri: string;
  keys: Listed[];
}

function listedIn(entry: Record<string, unknown> | null, type: Type): Listed | undefined {
  const seconds = entry?.['not-before'] ?? Number.NEGATIVE_INFINITY;
  if (entry?.['token-type'] !== type || typeof seconds !== 'number') return undefined;
  return attempt(() => ({ type, publicKey: base64In(entry['token-key'], 'token-key'), notBefore: seconds * 1000 }));
}

/** Keeps the keys of one type, and leaves out what it does not know. */
export function readDirectory(bytes: Uint8Array, type: Type): Directory {
  let json: Record<string, unknown> | null = null;
  try {
    json = JSON.parse(textDecoder().decode(bytes));
  } catch {}
  const [requestUri, keys] = [json?.['issuer-request-uri'], json?.['token-keys']];
  if (typeof requestUri !== 'string' || !Array.isArray(keys)) {
    fail('malformed', 'the directory is not JSON with "issuer-request-uri" and "token-keys"');
  }
  return { requestUri, keys: keys.flatMap((entry) => listedIn(entry, type) ?? []) };
}
