import { mod } from '@noble/curves/abstract/modular.js';
import { range } from './algebra.js';

/**
 * How an element of Fp lies in memory: `count` signed limbs of `bits` bits in 32-bit lanes, in Montgomery form. A
 * double-width product is 2·count − 1 columns of 64 bits, with no carries. In the checked build each is followed by two
 * floats that bound it (wasm/assembly/field/bounds.ts).
 */
export class Layout {
  /** 16-byte vectors of limbs in an element, and of columns in a product. */
  readonly vectors: number;
  readonly wideVectors: number;
  readonly size: number;
  readonly wideSize: number;
  /** The Montgomery radix. */
  readonly R: bigint;

  constructor(
    readonly p: bigint,
    readonly count: number,
    readonly bits: number,
    readonly checked: boolean,
  ) {
    this.vectors = Math.ceil(count / 4);
    this.wideVectors = count;
    this.size = 16 * (this.vectors + Number(checked));
    this.wideSize = 16 * (this.wideVectors + Number(checked));
    this.R = 1n << BigInt(count * bits);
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

  /** All 32-bit lanes of the constant whose Montgomery form is x·R. */
  lanes(x: bigint): bigint[] {
    const limbs = this.limbs(this.centred(x * this.R));
    const bounds = this.checked ? [...new Int32Array(Float64Array.of(1, 0.5).buffer)].map(BigInt) : [];
    return [...range(4 * this.vectors).map((i) => limbs[i] ?? 0n), ...bounds];
  }
}
