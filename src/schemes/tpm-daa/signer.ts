// The host randomises the credential, (R, S, T, W) = l·(A, B, C, D), and whoever has f proves W = f·S.
import { type Bytes, EMPTY, join, keyOf } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { optionsOf } from '../../core/known.js';
import { Pacer, TASK_OPTIONS } from '../../core/task.js';
import type { G1Point, Scalar, Term } from '../../math/curves/groups.js';
import type { Context } from '../../protocols/group/api.js';
import { contextOf } from '../../protocols/group/arguments.js';
import { Coupons, expectCouponCount } from '../../protocols/group/coupons.js';
import type { TpmDaaSigner, TpmOptions, TpmSigner } from './api.js';
import { AMBIGUOUS, type Binding, isAmbiguous, messageOf, type Scope } from './binding.js';
import { credentialIn } from './credential.js';
import { type Held, readHeld, secretOf } from './member-key.js';
import { type Commitment, type Proof, respond } from './proof.js';
import type { Setting } from './setting.js';
import type { Tools } from './tools.js';
import { TPM_OPTIONS, Tpm } from './tpm/connection.js';
import { TpmKey } from './tpm/key.js';

type Randomised = Record<'R' | 'S' | 'T' | 'W', Uint8Array>;
/** Used twice, it gives away f. */
type Coupon = Randomised & Commitment & { r: Scalar };

function bindingOf({ setting, scopeIn }: Tools, message: unknown, context: Context | undefined): Binding {
  const binding = { scope: scopeIn(contextOf(context)), message: messageOf(message) };
  return isAmbiguous(setting, binding) ? fail('invalid-argument', `${AMBIGUOUS}: put a byte in front`) : binding;
}

/** Returns what randomises the credential. Given r, it also gives E = r·S, on the fixed B. */
function randomiser(setting: Setting, held: Held): (l: Scalar, r?: Scalar) => Randomised & { E: Uint8Array } {
  const { Fr, G1, Point } = setting;
  const [A, B, C, D] = Object.values(credentialIn(setting, held.credential)).map((point) => G1.fixed(point));
  return (l, r) => {
    const terms = [A, C, D, B].map((base): Term<G1Point> => [base, l]);
    if (r !== undefined) terms.push([B, Fr.mul(r, l)]);
    const [R, T, W, S, E = EMPTY] = G1.mulEach(terms).map((point) => Point.encode(point));
    return { R, S, T, W, E };
  };
}

const signatureOf = ({ Fr }: Setting, { R, S, T, W }: Randomised, { c, s, n }: Proof, K: Uint8Array = EMPTY): Bytes =>
  join([Fr.encodeAll([c, s]), R, S, T, W, n, K]);

export function createSigner(tools: Tools, memberKey: unknown): TpmDaaSigner {
  const { setting, scopeIn, transient } = tools;
  const { Fr, G1, Point } = setting;
  const held = readHeld(setting, 'member-key', memberKey);
  const f = Fr.decode(secretOf(held, 'sign with tpmSigner(memberKey, { send })'));
  const randomise = randomiser(setting, held);
  const pseudonyms = new WeakMap<Scope, Uint8Array>();
  /** By scope. Those without one fit any. */
  const pools = new Coupons<Coupon>();
  const poolOf = (scope?: Scope): string => keyOf(scope?.name ?? EMPTY);

  function commit(): Coupon {
    const [l, r] = setting.scalars(2);
    return { ...randomise(l, r), r };
  }

  function within(scope: Scope | undefined, coupon: Coupon): Coupon {
    if (!scope || coupon.L) return coupon;
    if (!pseudonyms.has(scope)) pseudonyms.set(scope, Point.encode(G1.mul(scope.J, f)));
    return { ...coupon, K: pseudonyms.get(scope), L: Point.encode(G1.mul(scope.J, coupon.r)) };
  }

  return {
    sign(data, context) {
      const { scope, message } = bindingOf(tools, data, context);
      const ready = pools.count > 0 ? (pools.take(poolOf(scope)) ?? pools.take(poolOf())) : undefined;
      return transient(() => {
        const coupon = within(scope, ready ?? commit());
        const proof = respond(setting, { S: coupon.S, W: coupon.W, scope, message }, coupon, coupon.r, f);
        return signatureOf(setting, coupon, proof, coupon.K);
      });
    },

    async precompute(count, given) {
      expectCouponCount(count);
      const scope = scopeIn(contextOf(given, ['scope', ...TASK_OPTIONS]));
      const [name, pacer] = [poolOf(scope), new Pacer(given)];
      for (let done = 1; done <= count; done++) {
        const coupon = within(scope, commit());
        pools.add(name, coupon);
        await pacer.step(done, count);
      }
    },

    get coupons() {
      return pools.count;
    },
  };
}

export async function createTpmSigner(tools: Tools, memberKey: unknown, options: TpmOptions): Promise<TpmSigner> {
  const { setting, transient } = tools;
  const [tpm, held] = [new Tpm(optionsOf(options, TPM_OPTIONS)), readHeld(setting, 'member-key', memberKey)];
  if (held.secret.length > 0) fail('invalid-argument', "this member's key is in software: sign with signer(memberKey)");
  const randomise = randomiser(setting, held);
  const key = await TpmKey.create(setting, tpm, held.template, held.Q);
  return {
    async sign(data, context) {
      const { scope, message } = bindingOf(tools, data, context);
      const copy = message.slice();
      const shown = transient(() => randomise(setting.scalar()));
      const proof = await key.prove({ S: shown.S, W: shown.W, scope, message: copy });
      return signatureOf(setting, shown, proof, proof.K);
    },
  };
}
