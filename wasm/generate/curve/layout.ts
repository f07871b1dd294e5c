import { mod } from '@noble/curves/abstract/modular.js';
import type { Build } from '../compile.js';
import { range } from './algebra.js';
import type { CurveParameters } from './parameters.js';

/**
 * How an element of Fp lies in memory: `count` signed limbs of `bits` bits, in Montgomery form.
 *
 * Limbs have 32-bit lanes, and an unreduced product is 2·count − 1 columns of 64 bits with no carries. The wide build
 * joins each two limbs in a 64-bit lane, and its products are 2·count such limbs. In the checked build both are followed by
 * 16 bytes that bound them (wasm/assembly/field/bounds.ts).
 */
export class Layout {
  readonly p: bigint;
  readonly count: number;
  readonly bits: number;
  readonly laneBits: 32 | 64;
  readonly checked: boolean;
  /** 16-byte vectors of limbs in an element, and of columns in a product. */
  readonly vectors: number;
  readonly productVectors: number;
  readonly size: number;
  readonly productSize: number;
  /** The Montgomery radix. */
  readonly R: bigint;

  constructor({ p, limbs }: CurveParameters, build: Build) {
    if (limbs.count % 2) throw new Error('Karatsuba and the wide build need an even number of limbs');
    const joined = build === 'wide' ? 2 : 1;
    this.p = p;
    this.count = limbs.count / joined;
    this.bits = limbs.bits * joined;
    this.laneBits = build === 'wide' ? 64 : 32;
    this.checked = build === 'checked';
    this.vectors = Math.ceil(limbs.count / 4);
    this.productVectors = this.count;
    this.size = 16 * (this.vectors + Number(this.checked));
    this.productSize = 16 * (this.productVectors + Number(this.checked));
    this.R = 1n << BigInt(this.count * this.bits);
  }

  /** The limbs of an integer, each but the last in [−2^(bits−1), 2^(bits−1)). */
  limbs(x: bigint): bigint[] {
    let rest = x;
    return range(this.count).map((i) => {
      const limb = i === this.count - 1 ? rest : BigInt.asIntN(this.bits, rest);
      rest = (rest - limb) >> BigInt(this.bits);
      return limb;
    });
  }

  /** The representative of x in (−p/2, p/2). */
  centred(x: bigint): bigint {
    return mod(x + this.p / 2n, this.p) - this.p / 2n;
  }

  /** The memory of an element with these limbs, as 32-bit words. The checked build adds its bounds. */
  words(limbs: bigint[], bounds = [1, 0.5]): number[] {
    const memory = new ArrayBuffer(this.size);
    if (this.laneBits === 64) new BigInt64Array(memory).set(limbs);
    else new Int32Array(memory).set(limbs.map(Number));
    if (this.checked) new Float64Array(memory, this.size - 16).set(bounds);
    return [...new Int32Array(memory)];
  }

  /** The memory of the constant x. */
  constant(x: bigint): number[] {
    return this.words(this.limbs(this.centred(x * this.R)));
  }
}
