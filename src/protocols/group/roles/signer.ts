import { EMPTY, join, keyOf, toHex } from '../../../core/bytes.js';
import { Pacer, TASK_OPTIONS } from '../../../core/task.js';
import type { Signer } from '../api.js';
import { Coupons, expectCouponCount } from '../coupons.js';
import { OWNER, type Owned, type Owner } from '../owner.js';
import type { GroupProtocol } from '../protocol.js';
import type { PartialCoupon, Respond, Terms } from '../scheme.js';
import { invalid } from '../signatures.js';

type Coupon = Respond | PartialCoupon;

const complete = (coupon: Coupon, { scope, link }: Terms): Respond =>
  typeof coupon === 'function' ? coupon : coupon.forScope(scope, link);

export function createSigner(protocol: GroupProtocol, memberKey: unknown): Signer & Owned {
  const { scheme } = protocol;
  const { view, group, key } = protocol.member(memberKey);
  const commit = scheme.signer(group, key, view.signatures);
  const prefix: Uint8Array = protocol.signaturePrefix(view.epoch);
  /** Coupons by what they are bound to: a disclosure, and perhaps the scope and link that give their tags. */
  const pools = new Coupons<Coupon>();

  function poolOf({ scope, link, disclosed }: Terms, tagged: boolean): string {
    const tags = tagged && scheme.tag && scope ? `:${keyOf(scope)}` : '';
    return protocol.terms.length === 1 ? tags : JSON.stringify([disclosed, tags, tagged && link ? keyOf(link) : null]);
  }

  // Where there are tags, the token is the member's secret, and no update changes it.
  const token = scheme.tag && (scheme.tagSecret?.(key) ?? scheme.revocation.list?.ofKey(group, key));
  let verify: ReturnType<typeof scheme.verifier> | undefined;
  const owner: Owner | undefined = token && {
    wire: protocol.wire,
    own: (...items) => scheme.setting.Hb('own', group.gid0, token, ...items),
    expect(terms) {
      const { disclosed } = protocol.binding(group, EMPTY, terms);
      if (disclosed?.length) protocol.transient(() => void commit(disclosed));
    },
    tag(scope) {
      const binding = protocol.binding(group, EMPTY, { scope });
      const { ownTag, setting } = scheme;
      const named = (tag: Uint8Array): string => toHex(setting.Hb('tag', tag));
      if (ownTag) return protocol.transient(() => named(ownTag(group, key, binding.scope ?? invalid())));
      verify ??= scheme.verifier(group, undefined);
      return protocol.transient(() => {
        const signature = verify?.(join(complete(commit(binding.disclosed), binding)(binding)), binding) ?? invalid();
        return named(scheme.tag?.(group, signature) ?? invalid());
      });
    },
  };

  return {
    [OWNER]: owner,

    sign(message, context) {
      const binding = protocol.binding(group, message, context);
      const ready =
        pools.count > 0 ? (pools.take(poolOf(binding, true)) ?? pools.take(poolOf(binding, false))) : undefined;
      return protocol.transient(() =>
        join([prefix].concat(complete(ready ?? commit(binding.disclosed), binding)(binding))),
      );
    },

    async precompute(count, given) {
      expectCouponCount(count);
      const terms = protocol.binding(group, EMPTY, given, [...protocol.terms, ...TASK_OPTIONS]);
      const [name, pacer] = [poolOf(terms, true), new Pacer(given)];
      for (let done = 1; done <= count; done++) {
        const coupon = commit(terms.disclosed);
        const made = name === poolOf(terms, false) ? coupon : complete(coupon, terms);
        pools.add(name, made);
        await pacer.step(done, count);
      }
    },

    get coupons() {
      return pools.count;
    },
  };
}
