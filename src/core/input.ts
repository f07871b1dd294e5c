// Checks on what callers pass in. TypeScript's types do not bind JavaScript callers, so nothing here trusts them.
import { type Bytes, utf8 } from './bytes.js';
import { fail } from './errors.js';

/** A key, signature or protocol message, or its text form. */
export type Encoded = Uint8Array | ArrayBuffer | string;

/** Application data. A string stands for its UTF-8 bytes; one with a lone surrogate is refused. */
export type Data = Uint8Array | ArrayBuffer | string;

/** Sizes above which a call throws `too-large`. */
export const LIMITS = {
  /** Of a key or signature in any form. The longest of bounded size, with 10,000 proofs, has 1.5 MB. */
  pasted: 1 << 23,
  nameBytes: 256,
  scopeBytes: 4096,
  listEntries: 1_000_000,
  signatureEntries: 10_000,
  updates: 10_000,
} as const;

const LONE_SURROGATE = /\p{Surrogate}/u;

const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

export const STRINGIFIED = 'bytes that went through JSON.stringify: send them as text, such as toText or hex';

/** Names the type of a wrong argument. Never its content, which may be a secret. */
export function describe(value: unknown): string {
  if (value === null || value === undefined) return String(value);
  const tag = tagOf(value);
  const fields = (tag === 'Object' ? value : {}) as Record<string, unknown>;
  if (fields.type === 'Buffer' || typeof fields[0] === 'number') return STRINGIFIED;
  if (fields.veilsigDigest && !fields.bytes) return 'a digest that went through JSON or a clone: call digest again';
  return `a value of type ${tag}`;
}

/** A plain view of a `Uint8Array`, `Buffer` or `ArrayBuffer` of any realm, sharing its memory; else `undefined`. */
export function viewOf(value: unknown): Uint8Array | undefined {
  if (ArrayBuffer.isView(value)) {
    const plain = Object.getPrototypeOf(value) === Uint8Array.prototype;
    if (plain && value.byteLength > 0) return value as Uint8Array;
    if (tagOf(value) !== 'Uint8Array') return undefined;
    // A detached buffer reports no bytes and cannot be viewed.
    if (value.byteLength === 0) return new Uint8Array(0);
    return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  }
  if (tagOf(value) !== 'ArrayBuffer') return undefined;
  return new Uint8Array((value as ArrayBuffer).byteLength === 0 ? new ArrayBuffer(0) : (value as ArrayBuffer));
}

/** The bytes of `Data`, possibly sharing the caller's memory: use them before the call returns or yields. */
export function dataView(value: unknown, what: string): Uint8Array {
  if (typeof value !== 'string') {
    return viewOf(value) ?? fail('invalid-argument', `${what} must be a string or bytes, not ${describe(value)}`);
  }
  if (LONE_SURROGATE.test(value)) {
    fail('invalid-argument', `${what} holds a lone surrogate, which has no UTF-8 form: pass whole characters or bytes`);
  }
  return utf8(value);
}

/** A copy of the bytes of `Data`, refused above `limit`. */
export function dataCopy(value: unknown, what: string, limit = Number.POSITIVE_INFINITY): Bytes {
  // No character takes less than a byte, so a long string need not be read.
  const view = typeof value === 'string' && value.length > limit ? value : dataView(value, what);
  if (view.length > limit) {
    const unit = typeof view === 'string' ? 'characters' : 'bytes';
    fail('too-large', `${what} has ${view.length} ${unit}, and the limit is ${limit} bytes`);
  }
  return typeof value === 'string' ? (view as Bytes) : new Uint8Array(view as Uint8Array);
}

/** An optional object with any fields, and `{}` for `undefined`. */
export function objectOf<T extends object>(value: T | undefined, what: string): Partial<T> {
  if (value === undefined) return {};
  if (typeof value !== 'object' || value === null || Array.isArray(value) || viewOf(value)) {
    fail('invalid-argument', `${what} must be an object, not ${describe(value)}`);
  }
  return value;
}

/** One of `choices`, the first by default. */
export function choiceOf<const T>(value: unknown, choices: readonly T[], what: string): T {
  if (value === undefined) return choices[0];
  if (choices.includes(value as T)) return value as T;
  const short = typeof value === 'number' || (typeof value === 'string' && value.length <= 24);
  const given = short ? JSON.stringify(value) : describe(value);
  const offered = choices.map((choice) => JSON.stringify(choice)).join(' or ');
  return fail('invalid-argument', `${what} must be ${offered}, not ${given}`);
}

/** A whole number from `least` to `most`. */
export function integerOf(value: unknown, what: string, least: number, most = Number.MAX_SAFE_INTEGER): number {
  if (typeof value !== 'number' || !Number.isInteger(value) || value < least) {
    const given = typeof value === 'number' ? value : describe(value);
    fail('invalid-argument', `${what} must be a whole number of at least ${least}, not ${given}`);
  }
  if (value > most) fail('too-large', `${what} is ${value}, and the limit is ${most}`);
  return value;
}

/** An optional function. */
export function hookOf<T>(value: T, what: string): T {
  if (value === undefined || typeof value === 'function') return value;
  return fail('invalid-argument', `${what} must be a function, not ${describe(value)}`);
}

/** An iterable. A string or a byte array is refused: it is one item that lacks its brackets. */
export function iterableOf<T>(value: Iterable<T>, what: string): Iterable<T> {
  if (typeof value === 'string' || viewOf(value) || typeof value?.[Symbol.iterator] !== 'function') {
    fail('invalid-argument', `${what} must be an array or another iterable, not ${describe(value)}`);
  }
  return value;
}

/** Maps a list as it is read, since an iterator may reuse its buffers. */
export function each<T, Out>(
  list: Iterable<T>,
  what: string,
  map: (item: T, i: number) => Out,
  limit: number = LIMITS.listEntries,
): Out[] {
  const refuse = (): never => fail('too-large', `${what} are more than ${limit}, which is the limit`);
  if (Array.isArray(list) && list.length > limit) refuse();
  const mapped: Out[] = [];
  for (const item of iterableOf(list, what)) mapped.push(mapped.length < limit ? map(item, mapped.length) : refuse());
  return mapped;
}

/** The items of an iterable, refused above `limit`. */
export const listOf = <T>(value: Iterable<T>, what: string, limit = Number.POSITIVE_INFINITY): T[] =>
  each(value, what, (item) => item, limit);
