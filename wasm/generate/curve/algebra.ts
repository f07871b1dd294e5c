// Slow, plain arithmetic from which the generator derives constants.
import { invert, mod, pow } from '@noble/curves/abstract/modular.js';
import type { Element } from './parameters.js';

export const range = (length: number): number[] => [...Array(length).keys()];
export const abs = (x: bigint): bigint => (x < 0n ? -x : x);
export const bitLength = (x: bigint): number => abs(x).toString(2).length;

/** x/y to the nearest integer. */
export function rounded(x: bigint, y: bigint): bigint {
  const size = (2n * abs(x) + abs(y)) / (2n * abs(y));
  return x < 0n === y < 0n ? size : -size;
}

/** The width-`width` non-adjacent form of x > 0, highest digit first. Width 1 gives the bits. */
export function signedDigits(x: bigint, width: number): number[] {
  const digits: number[] = [];
  for (let rest = x; rest > 0n; rest >>= 1n) {
    const digit = rest % 2n === 0n ? 0n : width === 1 ? 1n : BigInt.asIntN(width, rest);
    digits.unshift(Number(digit));
    rest -= digit;
  }
  return digits;
}

/** Fp2 = Fp[i]/(i² + 1). */
export class Quadratic {
  constructor(readonly p: bigint) {}

  of(c0: bigint, c1 = 0n): Element {
    return [mod(c0, this.p), mod(c1, this.p)];
  }

  sum(...terms: Element[]): Element {
    return terms.reduce((a, b) => this.of(a[0] + b[0], a[1] + b[1]), this.of(0n));
  }

  product(...factors: (Element | bigint)[]): Element {
    return factors
      .map((factor) => (typeof factor === 'bigint' ? this.of(factor) : factor))
      .reduce((a, b) => this.of(a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]), this.of(1n));
  }

  norm([c0, c1]: Element): bigint {
    return mod(c0 * c0 + c1 * c1, this.p);
  }

  over(a: Element | bigint, b: Element | bigint): Element {
    const [c0, c1] = this.product(b);
    return this.product(a, [c0, -c1], invert(this.norm([c0, c1]), this.p));
  }

  power(a: Element, exponent: bigint): Element {
    return signedDigits(exponent, 1).reduce((x, bit) => this.product(x, x, bit ? a : 1n), this.of(1n));
  }

  equals(a: Element, b: Element): boolean {
    return this.sum(a, this.product(-1n, b)).every((c) => c === 0n);
  }

  /** A root of x or of −x in Fp, whichever has one. */
  rootUpToSign(x: bigint): bigint {
    return pow(mod(x, this.p), (this.p + 1n) / 4n, this.p);
  }

  /** The root whose RFC 9380 sign is 0. */
  root(a: Element): Element {
    const { p } = this;
    const half = mod((a[0] + (a[1] === 0n ? a[0] : this.rootUpToSign(this.norm(a)))) * invert(2n, p), p);
    const x = this.rootUpToSign(half);
    const y = mod(a[1] * invert(2n * x, p), p);
    const root = mod(x * x, p) === half ? this.of(x, y) : this.of(y, x);
    if (!this.equals(this.product(root, root), a)) throw new Error('not a square');
    return (root[0] || root[1]) % 2n === 0n ? root : this.product(-1n, root);
  }
}
