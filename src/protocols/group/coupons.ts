import { integerOf } from '../../core/input.js';

/** Coupons that one call may make. Each takes a few kilobytes. */
const MOST_COUPONS = 100_000;

export const expectCouponCount = (count: unknown): void =>
  void integerOf(count, 'the number of coupons', 0, MOST_COUPONS);

/** A signer's precomputed work, in pools that are named by what it is bound to. */
export class Coupons<Coupon> {
  readonly #pools = new Map<string, Coupon[]>();
  count = 0;

  add(name: string, coupon: Coupon): void {
    if (!this.#pools.get(name)?.push(coupon)) this.#pools.set(name, [coupon]);
    this.count++;
  }

  /** A coupon leaves its pool before it is used: two responses from one coupon reveal the key. */
  take(name: string): Coupon | undefined {
    const pool = this.#pools.get(name);
    if (!pool) return undefined;
    if (pool.length === 1) this.#pools.delete(name);
    this.count--;
    return pool.pop();
  }
}
