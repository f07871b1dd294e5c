import { type Bytes, concat } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { dataCopy, describe, LIMITS, listOf, objectOf } from '../../core/input.js';
import { optionsOf } from '../../core/known.js';
import { messageHash } from '../../hash/message.js';
import type { Context, Disclosing, Linking } from './api.js';
import type { Binding } from './scheme.js';

const NO_SCOPE = /* @__PURE__ */ Uint8Array.of(0);
const SCOPED = /* @__PURE__ */ Uint8Array.of(1);

const CONTEXT = ['scope'];
/** Whatever has the type `Signed` is a context too. */
const SIGNED = ['signature', 'message'];

/** A caller's context, checked for names that the call does not know. */
export const contextOf = <T extends Context>(given: T | undefined, known: readonly string[] = CONTEXT): Partial<T> =>
  optionsOf(given, known, 'the context, as in { scope },', SIGNED);

export function scopeOf({ scope }: Context): Uint8Array | undefined {
  return scope === undefined ? undefined : dataCopy(scope, 'the scope', LIMITS.scopeBytes);
}

/** A copy of a caller's link and disclosure, for work that goes on later or elsewhere. It has only those that are given. */
export function termsOf({ link, disclose }: Linking & Disclosing): { link?: Bytes | string } & Disclosing {
  const values = objectOf(disclose, 'disclose') as Record<string, unknown>;
  const entries: [string, string][] = [];
  if (Symbol.toStringTag in values) optionsOf(values, [], 'disclose');
  for (const name in values) {
    const value = values[name];
    if (typeof value !== 'string') fail('invalid-argument', `${name} must be a string, not ${describe(value)}`);
    dataCopy(value, name, LIMITS.nameBytes);
    entries.push([name, value.normalize()]);
  }
  const copy = link === undefined ? undefined : dataCopy(link, 'the link', LIMITS.scopeBytes);
  return {
    ...(copy && { link: typeof link === 'string' ? link : copy }),
    ...(entries.length > 0 && { disclose: Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1))) }),
  };
}

export function bindingOf(message: unknown, context: Context): Binding {
  const scope = scopeOf(context);
  return { scope, sc: scope ? concat(SCOPED, scope) : NO_SCOPE, mh: messageHash(message) };
}

/** A member's name: any non-empty string within the limit. */
export function nameOf(name: unknown): string {
  if (typeof name !== 'string') fail('invalid-argument', `a name must be a string, not ${describe(name)}`);
  if (dataCopy(name, 'the name', LIMITS.nameBytes).length === 0) fail('invalid-argument', 'a name must not be empty');
  return name;
}

export const namesOf = (names: unknown, most: number): Set<string> =>
  new Set(listOf(names as string[], 'names', most).map(nameOf));
