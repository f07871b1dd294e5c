// `WWW-Authenticate` and `Authorization` with the scheme PrivateToken (RFC 9577, section 2). Reading takes linear time.
import { fromBase64, toPaddedBase64 } from '../../core/base64.js';
import type { Bytes } from '../../core/bytes.js';
import { attempt, fail } from '../../core/errors.js';
import { describe } from '../../core/input.js';
import type { PassChallenge } from './api.js';
import { readChallenge, type Type } from './wire.js';

/** Four times what Node's server takes for all headers together. */
const LONGEST_HEADER = 65_536;

// Each is anchored, and no two neighbouring parts take the same character.
const PARAMETER = /^([\w!#$%&'*+.^`|~-]+)[ \t]*=/;
const QUOTED = /^"((?:[^"\\]|\\.)*)"$/s;
const BASE64 = /^[\w+/-]+={0,2}$/;

/** One use of the scheme, with its values as they were written. */
interface Entry {
  values: Map<string, string>;
  fault?: string;
}

/** Splits at commas outside quotes. A quote that stays open takes all the rest. */
function piecesOf(header: string): { pieces: string[]; open: boolean } {
  const pieces: string[] = [];
  let [start, open] = [0, false];
  for (let at = 0; at < header.length; at++) {
    if (header[at] === '"') open = !open;
    else if (open && header[at] === '\\') at++;
    else if (!open && header[at] === ',') {
      pieces.push(header.slice(start, at));
      start = at + 1;
    }
  }
  pieces.push(header.slice(start));
  return { pieces: pieces.map((piece) => piece.trim()).filter(Boolean), open };
}

function entriesOf(header: unknown): { entries: Entry[]; open: boolean } {
  const text = header ?? '';
  if (typeof text !== 'string') fail('invalid-argument', `the header must be a string, not ${describe(text)}`);
  if (text.length > LONGEST_HEADER) {
    fail('too-large', `the header has ${text.length} characters, and the limit is ${LONGEST_HEADER}`);
  }
  const [{ pieces, open }, entries] = [piecesOf(text), [] as Entry[]];
  let entry: Entry | undefined;
  for (let piece of pieces) {
    if (!PARAMETER.test(piece)) {
      const [scheme] = piece.split(/[ \t]/, 1);
      entry = /^privatetoken$/i.test(scheme) ? { values: new Map() } : undefined;
      if (entry) entries.push(entry);
      piece = piece.slice(scheme.length).trimStart();
    }
    const found = PARAMETER.exec(piece);
    if (!entry || !found) continue;
    const name = found[1].toLowerCase();
    if (entry.values.has(name)) entry.fault = 'a parameter twice';
    entry.values.set(name, piece.slice(found[0].length).trimStart());
  }
  if (entry && open) entry.fault = 'an open quote';
  return { entries, open };
}

function textIn({ values, fault }: Entry, name: string): string | undefined {
  if (fault) fail('malformed', `the header has ${fault}`);
  const value = values.get(name);
  return value && (QUOTED.exec(value)?.[1].replace(/\\(.)/gs, '$1') ?? value);
}

/** Either alphabet, with or without padding. */
export function base64In(text: unknown, name: string): Bytes {
  try {
    if (typeof text === 'string' && BASE64.test(text)) return fromBase64(text);
  } catch {}
  return fail('malformed', `"${name}" is missing or is not base64`);
}

function challengeIn(entry: Entry, type: Type): PassChallenge {
  const [text, key, age] = ['challenge', 'token-key', 'max-age'].map((name) => textIn(entry, name));
  const challenge = base64In(text, 'challenge');
  if (age !== undefined && !/^\d+$/.test(age)) fail('malformed', '"max-age" is not a number');
  return {
    challenge,
    ...readChallenge(type, challenge),
    publicKey: key === undefined ? undefined : base64In(key, 'token-key'),
    maxAge: age === undefined ? undefined : Number(age),
  };
}

/** The sound challenges of this type, in their order. Keys are left undecoded. */
export const readChallenges = (header: unknown, type: Type): PassChallenge[] =>
  entriesOf(header).entries.flatMap((entry) => attempt(() => challengeIn(entry, type)) ?? []);

export function readAuthorization(header: unknown): Bytes {
  const { entries, open } = entriesOf(header);
  if (entries.length === 0) fail('malformed', 'there is no token: send Authorization: PrivateToken token="…"');
  if (entries.length > 1 || open) fail('malformed', `the header has ${open ? 'an open quote' : 'several tokens'}`);
  return base64In(textIn(entries[0], 'token'), 'token');
}

export function writeHeader(values: Record<string, Uint8Array | number | undefined>, bare: boolean): string {
  const quote = bare ? '' : '"';
  const parameters = Object.entries(values).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${quote}${typeof value === 'number' ? value : toPaddedBase64(value)}${quote}`,
  );
  return `PrivateToken ${parameters.join(', ')}`;
}
