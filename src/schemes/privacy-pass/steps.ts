// The client's two steps and the check of a token (RFC 9578), alone and in batches.
import { type Bytes, concat, equalBytes, join, split } from '../../core/bytes.js';
import { expectLength, rest, struct } from '../../core/codec.js';
import { fail, naming } from '../../core/errors.js';
import { lp, u16 } from '../../formats/short.js';
import { sha256 } from '../../hash/sha256.js';
import type { PassRequest } from './api.js';
import type { Blinder, Evaluation, TokenType, Verifier } from './token-type.js';
import {
  AmortizedRequest,
  AmortizedResponse,
  checkChallenge,
  expectType,
  GenericRequest,
  GenericResponse,
  INPUT_SIZE,
  Input,
  NONCE_SIZE,
  readToken,
  SIZES,
  SingleRequest,
} from './wire.js';

/** `pending` has each token's input, and then what unblinds it. */
const State = struct({ type: u16, publicKey: lp, pending: rest });

/** With a `count`, the request is an amortized batch. */
export function request(T: TokenType, challenge: Uint8Array, key: Blinder, count?: number): PassRequest {
  const [{ type }, { keyId, publicKey }] = [T, key];
  checkChallenge(type, challenge);
  const digest = sha256(challenge);
  const made = Array.from({ length: count ?? 1 }, () => {
    const input = Input.encode({ type, nonce: T.random(NONCE_SIZE), digest, keyId });
    return { input, ...key.blind(input) };
  });
  const order = { type, keyByte: keyId[31], blinded: made.map(({ blinded }) => blinded) };
  return {
    request: (count ? AmortizedRequest : SingleRequest).encode(order),
    state: State.encode({ type, publicKey, pending: join(made.flatMap(({ input, kept }) => [input, kept])) }),
  };
}

function tokensOf(T: TokenType, state: Uint8Array, evaluation: Evaluation): Bytes[] {
  const [key, pending] = naming('state', () => {
    expectType(state, T.type);
    const [fields, size] = [State.decode(state), INPUT_SIZE + T.keptSize];
    if (fields.pending.length % size !== 0) fail('malformed', 'it was cut short or damaged');
    return [T.blinder(fields.publicKey), split(fields.pending, size)];
  });
  const { length } = evaluation.evaluated;
  if (length !== pending.length) fail('malformed', `the response is for ${length} tokens, not ${pending.length}`);
  const items = pending.map((item) => ({ input: item.subarray(0, INPUT_SIZE), kept: item.subarray(INPUT_SIZE) }));
  return key.finalize(items, evaluation).map((authenticator, i) => concat(items[i].input, authenticator));
}

export function finalize(T: TokenType, state: Uint8Array, response: Uint8Array): Bytes {
  const { blinded, response: size } = SIZES[T.type];
  expectLength(response, size, 'a response of this type');
  return tokensOf(T, state, { evaluated: [response.subarray(0, blinded)], proof: response.subarray(blinded) })[0];
}

export const finalizeAmortized = (T: TokenType, state: Uint8Array, response: Uint8Array): Bytes[] =>
  tokensOf(T, state, AmortizedResponse.decode(response));

export function joinRequests(requests: Uint8Array[]): Bytes {
  if (requests.length === 0) fail('invalid-argument', 'a batch needs at least one request');
  return GenericRequest.encode(requests.map(SingleRequest.decode));
}

export function splitResponses(batch: Uint8Array, response: Uint8Array): (Bytes | undefined)[] {
  const [orders, replies] = [GenericRequest.decode(batch), GenericResponse.decode(response)];
  if (replies.length !== orders.length || replies.some((reply, i) => reply && reply.type !== orders[i].type)) {
    fail('malformed', 'the response differs from the batch in the number or the types of its items');
  }
  return replies.map((reply) => reply?.response.slice());
}

export function verifies(T: TokenType, key: Verifier, token: Uint8Array, challenge: Uint8Array): boolean {
  checkChallenge(T.type, challenge);
  const { input, digest, keyId, authenticator } = readToken(T.type, token);
  return equalBytes(keyId, key.keyId) && equalBytes(digest, sha256(challenge)) && key.verifies(input, authenticator);
}
