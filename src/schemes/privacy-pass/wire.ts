// The messages of RFC 9577 and RFC 9578, and the batches of draft-ietf-privacypass-batched-tokens-07.
import { type Bytes, bigEndian, concat, join, split, textDecoder, utf8 } from '../../core/bytes.js';
import { type Delimited, expectLength, fixed, Reader, rest, struct } from '../../core/codec.js';
import { fail, naming } from '../../core/errors.js';
import { behind, lp, u8, u16 } from '../../formats/short.js';

export type Type = 1 | 2;

export const SIZES = {
  1: { blinded: 49, response: 145, authenticator: 48 },
  2: { blinded: 256, response: 256, authenticator: 256 },
} as const;

export const [NONCE_SIZE, CONTEXT_SIZE, INPUT_SIZE] = [32, 32, 98];
/** Tokens in one batch, whatever an issuer allows. */
export const MOST_TOKENS = 1000;

export type Batch = 'amortized' | 'generic';

export const mediaType = (half: 'request' | 'response', batch?: Batch): string =>
  `application/private-token-${batch ? `${batch}-batch-` : ''}${half}`;

/** QUIC's integer: the top two bits say whether it has 1, 2, 4 or 8 bytes. No batch needs the last. */
const widthOf = (length: number): number => (length < 2 ** 6 ? 0 : length < 2 ** 14 ? 1 : length < 2 ** 30 ? 2 : 3);

const vec: Delimited<Uint8Array> = {
  encode(value) {
    const length = bigEndian(value.length, 1 << widthOf(value.length));
    length[0] |= widthOf(value.length) << 6;
    return concat(length, value);
  },
  read(reader) {
    const first = reader.read(u8);
    const length = reader.take((1 << (first >> 6)) - 1).reduce((sum, byte) => 256 * sum + byte, first & 63);
    if (widthOf(length) !== first >> 6) fail('malformed', 'its length is not in the shortest form');
    return length > 0 ? reader.take(length) : fail('malformed', 'it is empty');
  },
};

/** The type that a message starts with. */
export const typeOf = (bytes: Uint8Array): number => new Reader(bytes).read(u16);

function known(type: number): Type {
  return type === 1 || type === 2 ? type : fail('wrong-scheme', `token type ${type} is unknown: there are 1 and 2`);
}

export function expectType(bytes: Uint8Array, type: Type): void {
  if (typeOf(bytes) !== type) fail('wrong-scheme', `it has token type ${typeOf(bytes)}, not ${type}`);
}

export interface Challenge {
  issuerName: string;
  context: Uint8Array;
  origins: string[];
}

export const ChallengeLayout = struct({ type: u16, issuer: lp, context: behind(u8), origins: lp });

export const writeChallenge = (type: Type, { issuerName, context, origins }: Challenge): Bytes =>
  ChallengeLayout.encode({ type, issuer: utf8(issuerName), context, origins: utf8(origins.join()) });

/** Checks the challenge, and leaves its names as bytes. */
export const checkChallenge = (type: Type, bytes: Uint8Array) =>
  naming('challenge', () => {
    expectType(bytes, type);
    const fields = ChallengeLayout.decode(bytes);
    const { length } = fields.context;
    if (fields.issuer.length === 0) fail('malformed', 'it names no issuer');
    if (length !== 0 && length !== CONTEXT_SIZE) fail('malformed', `its context has ${length} bytes, not 0 or 32`);
    return fields;
  });

export function readChallenge(type: Type, bytes: Uint8Array): Challenge {
  const [{ issuer, context, origins }, decoder] = [checkChallenge(type, bytes), textDecoder()];
  return {
    issuerName: decoder.decode(issuer),
    context: context.slice(),
    origins: origins.length > 0 ? decoder.decode(origins).split(',') : [],
  };
}

const INPUT = { type: u16, nonce: fixed(NONCE_SIZE), digest: fixed(32), keyId: fixed(32) };
const TokenLayout = struct({ ...INPUT, authenticator: rest });
export const Input = struct(INPUT);

export type Token = Record<'input' | 'nonce' | 'digest' | 'keyId' | 'authenticator', Uint8Array>;

export const readToken = (type: Type, bytes: Uint8Array): Token =>
  naming('token', () => {
    expectType(bytes, type);
    expectLength(bytes, INPUT_SIZE + SIZES[type].authenticator, 'one of its type');
    return { ...TokenLayout.decode(bytes), input: bytes.subarray(0, INPUT_SIZE) };
  });

/** What one key is asked for. `keyByte` is the last of its id. Only an amortized batch has several `blinded`. */
export interface Order {
  type: Type;
  keyByte: number;
  blinded: Uint8Array[];
}

const single: Delimited<Order> = {
  encode: ({ type, keyByte, blinded }) => concat(u16.encode(type), u8.encode(keyByte), blinded[0]),
  read(reader) {
    const type = known(reader.read(u16));
    return { type, keyByte: reader.read(u8), blinded: [reader.take(SIZES[type].blinded)] };
  },
};

const points: Delimited<Uint8Array[]> = {
  encode: (items) => vec.encode(join(items)),
  read(reader) {
    const bytes = vec.read(reader);
    if (bytes.length % SIZES[1].blinded !== 0) fail('malformed', 'it does not hold whole points');
    return split(bytes, SIZES[1].blinded);
  },
};

const amortized: Delimited<Order> = {
  encode: ({ type, keyByte, blinded }) => concat(u16.encode(type), u8.encode(keyByte), points.encode(blinded)),
  read(reader) {
    const type = known(reader.read(u16));
    if (type !== 1) fail('wrong-scheme', 'token type 2 has no amortized batches: use a generic one');
    return { type, keyByte: reader.read(u8), blinded: points.read(reader) };
  },
};

const vectorOf = <T>(item: Delimited<T>): Delimited<T[]> => ({
  encode: (items) => vec.encode(join(items.map(item.encode))),
  read(outer) {
    const [reader, items] = [new Reader(vec.read(outer)), [] as T[]];
    while (reader.at < reader.bytes.length) {
      if (items.push(item.read(reader)) > MOST_TOKENS) fail('too-large', `it has more than ${MOST_TOKENS} items`);
    }
    return items;
  },
});

/** A generic batch's answer to one request, or `undefined` for a refusal. */
export type Reply = { type: Type; response: Uint8Array } | undefined;

const reply: Delimited<Reply> = {
  encode: (given) => (given ? concat(u8.encode(1), u16.encode(given.type), given.response) : u8.encode(0)),
  read(reader) {
    const flag = reader.read(u8);
    if (flag === 0) return undefined;
    const type = flag === 1 ? known(reader.read(u16)) : fail('malformed', `an item has the flag ${flag}, not 0 or 1`);
    return { type, response: reader.take(SIZES[type].response) };
  },
};

function message<T>(what: string, value: Delimited<T>) {
  const layout = struct({ value });
  return { encode: value.encode, decode: (bytes: Uint8Array): T => naming(what, () => layout.decode(bytes).value) };
}

export const SingleRequest = message('request', single);
export const AmortizedRequest = message('batch', amortized);
export const AmortizedResponse = message("batch's response", struct({ evaluated: points, proof: fixed(96) }));
export const GenericRequest = message('batch', vectorOf(single));
export const GenericResponse = message("batch's response", vectorOf(reply));

/** No request or response for `count` tokens is longer. */
export const longestFor = (count: number): number => 8 + count * (3 + SIZES[2].blinded);
