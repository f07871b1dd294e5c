// The plan of a Montgomery reduction, which both builds turn into instructions.
import { invert, mod } from '@noble/curves/abstract/modular.js';
import { range } from './algebra.js';
import type { Layout } from './layout.js';

export interface ReductionColumn {
  /** What the column gains: digit `from` times a constant. */
  terms: { from: number; constant: bigint }[];
  /** Its low bits become a digit (`fold`), are cancelled by a digit times p (`step`), or are a limb of the result. */
  role: 'fold' | 'step' | 'output';
}

/** −1/p modulo the radix of a limb: what turns a column into the digit that cancels it. */
export const stepFactor = ({ p, bits }: Layout): bigint => mod(-invert(p, 1n << BigInt(bits)), 1n << BigInt(bits));

/** Whether p is −1 modulo the radix of a limb, as the NIST primes are. */
export const isSparse = (layout: Layout): boolean => stepFactor(layout) === 1n;

/** How many columns a folding reduction folds. A sparse modulus has steps too cheap for that to pay. */
export const foldedCount = (layout: Layout): number => (isSparse(layout) ? 0 : layout.count - 2);

/**
 * A Montgomery step must wait for the step before it. With `folding`, all but the last two are instead products with
 * precomputed multiples of 1/2^bits modulo p, which can run at once.
 */
export function reductionPlan(layout: Layout, folding: boolean): ReductionColumn[] {
  const { p, count, bits } = layout;
  const P = layout.limbs(p);
  const folded = folding ? foldedCount(layout) : 0;
  const multiples = range(count).map((i) =>
    i < folded ? layout.limbs(layout.centred(invert(1n << BigInt(bits * (folded - i)), p))) : P,
  );
  return range(2 * count - 1).map((k) => ({
    terms: range(Math.min(k, count))
      .map((from) => ({ from, constant: multiples[from][k - Math.max(from, folded)] ?? 0n }))
      .filter(({ constant }) => constant !== 0n),
    role: k < folded ? 'fold' : k < count ? 'step' : 'output',
  }));
}

/** The i with 0 ≤ i, k − i < count. */
export const inColumn = (k: number, count: number): number[] => range(count).filter((i) => k - i >= 0 && k - i < count);
