import { concat } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { dataCopy, describe, LIMITS, optionsOf } from '../core/input.js';
import { messageHash } from '../core/message.js';
import type { Context } from './api.js';
import type { Binding } from './scheme.js';

const NO_SCOPE = /* @__PURE__ */ Uint8Array.of(0);
const SCOPED = /* @__PURE__ */ Uint8Array.of(1);

export function scopeOf(context: Context | undefined): Uint8Array | undefined {
  const { scope } = optionsOf(context, 'the context, as in { scope },');
  return scope === undefined ? undefined : dataCopy(scope, 'the scope', LIMITS.scopeBytes);
}

export function bindingOf(message: unknown, context: Context | undefined): Binding {
  const scope = scopeOf(context);
  return { scope, sc: scope ? concat(SCOPED, scope) : NO_SCOPE, mh: messageHash(message) };
}

/** A member's name: any non-empty string within the limit, compared exactly. */
export function nameOf(name: unknown): string {
  if (typeof name !== 'string') fail('invalid-argument', `a name must be a string, not ${describe(name)}`);
  if (dataCopy(name, 'the name', LIMITS.nameBytes).length === 0) fail('invalid-argument', 'a name must not be empty');
  return name;
}
