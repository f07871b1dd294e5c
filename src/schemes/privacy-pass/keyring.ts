// The keys of an issuer or an origin, each with its time.
import { fail, naming } from '../../core/errors.js';
import { describe, type Encoded, each, viewOf } from '../../core/input.js';
import { optionsOf } from '../../core/known.js';
import type { PassKey, PassTimedKey } from './api.js';

export const MOST_KEYS = 64;
const FIELDS = ['key', 'notBefore', 'notAfter'];

/** In milliseconds, and infinite where the caller named none. */
export interface Term {
  notBefore: number;
  notAfter: number;
}

/** A number is refused, since seconds pass for milliseconds too easily. */
function timeOf(date: Date | undefined, what: string, otherwise: number): number {
  if (date === undefined) return otherwise;
  const time = typeof date?.getTime === 'function' ? date.getTime() : Number.NaN;
  return Number.isNaN(time) ? fail('invalid-argument', `${what} must be a valid Date, not ${describe(date)}`) : time;
}

/** The key that starts last comes first. Keys without a start keep their order. */
export function keyringOf<Key>(keys: Iterable<PassKey> | undefined, read: (key: unknown) => Key): (Key & Term)[] {
  const entry = (item: PassKey, i: number): Key & Term => {
    const plain = typeof item !== 'object' || viewOf(item);
    const given: Partial<PassTimedKey> = plain
      ? { key: item as Encoded }
      : optionsOf(item as Partial<PassTimedKey>, FIELDS, 'each key');
    const notBefore = timeOf(given.notBefore, 'notBefore', Number.NEGATIVE_INFINITY);
    const notAfter = timeOf(given.notAfter, 'notAfter', Number.POSITIVE_INFINITY);
    if (notAfter <= notBefore) fail('invalid-argument', 'notAfter must be later than notBefore');
    return { ...naming(`key at index ${i}`, () => read(given.key)), notBefore, notAfter };
  };
  const ring = each(keys as Iterable<PassKey>, 'the keys', entry, MOST_KEYS);
  if (ring.length === 0) fail('invalid-argument', 'there must be at least one key');
  return ring.sort((a, b) => b.notBefore - a.notBefore || 0);
}

export const unexpired = <Key extends Term>(ring: Key[]): Key[] => ring.filter((key) => Date.now() < key.notAfter);
