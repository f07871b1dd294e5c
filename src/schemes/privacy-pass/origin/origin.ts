// An origin's keys and options, which are checked at once. Its work loads later.
import type { Bytes } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { choiceOf, dataCopy, describe, hookOf, integerOf, LIMITS } from '../../../core/input.js';
import { optionsOf } from '../../../core/known.js';
import { lazily } from '../../../core/lazily.js';
import { type Store, storeOf } from '../../../stores/store.js';
import type { PassBinding, PassOrigin, PassOriginOptions } from '../api.js';
import { keyringOf } from '../keyring.js';
import { nameOf, originsOf } from '../names.js';
import type { TokenType } from '../token-type.js';

const OPTIONS = ['issuerName', 'origins', 'keys', 'store', 'context', 'maxAge', 'grease', 'bare'];
const USUAL_AGE = { none: undefined, window: 3600, request: 120 };
const LONGEST_AGE = 366 * 86_400;

export type OriginSettings = ReturnType<typeof settingsOf>;

function settingsOf({ type, random, verifier }: TokenType, given: PassOriginOptions) {
  const options = optionsOf(given, OPTIONS);
  const context = choiceOf(options.context, ['none', 'window', 'request'], 'context');
  const { grease = 0, maxAge = USUAL_AGE[context] } = options;
  if (context === 'none' && maxAge !== undefined) {
    fail('invalid-argument', "maxAge needs { context: 'window' } or 'request': an empty context never expires");
  }
  if (typeof grease !== 'number' || !(grease >= 0 && grease <= 1)) {
    fail('invalid-argument', 'grease must be a share of the challenges, from 0 to 1');
  }
  storeOf(options.store);
  return {
    ...{ type, random, context, grease },
    names: { issuerName: nameOf(options.issuerName, 'issuerName'), origins: originsOf(options.origins) },
    ring: keyringOf(options.keys, verifier),
    // The caller's own object, by which lost records are noticed.
    store: options.store as Store,
    maxAge: maxAge === undefined ? maxAge : integerOf(maxAge, 'maxAge', 1, LONGEST_AGE),
    bare: choiceOf(options.bare, [false, true], 'bare'),
  };
}

function bindOf(options: PassBinding | undefined): Bytes | undefined {
  const { bind } = optionsOf(options, ['bind']);
  return bind === undefined ? undefined : dataCopy(bind, 'bind', LIMITS.pasted);
}

export function createOrigin(T: TokenType, given: PassOriginOptions): PassOrigin {
  const settings = settingsOf(T, given);
  const gate = lazily(async () => (await import('../servers.js')).gateOf(settings));
  return {
    async challenge(options) {
      const bind = bindOf(options);
      return (await gate()).challenge(bind);
    },

    async redeem(authorization, options) {
      const bind = bindOf(options);
      return (await gate()).redeem(authorization, bind);
    },

    guard(handler, options) {
      if (typeof handler !== 'function') fail('invalid-argument', `guard takes a function, not ${describe(handler)}`);
      const hooks = optionsOf(options, ['bind', 'onError']);
      const [bind, onError] = [hookOf(hooks.bind, 'bind'), hookOf(hooks.onError, 'onError')];
      return async (request, ...more) => {
        // A hook that gives nothing must not open the route to unbound tokens.
        const bound = async () => bindOf(bind && { bind: (await bind(request)) ?? '' });
        return (await (await gate()).screen(request, bound, onError)) ?? handler(request, ...more);
      };
    },
  };
}
