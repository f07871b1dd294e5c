// The reduction for a modulus whose limbs are −1 and then only zeros and powers of two, as those of the NIST primes are.
// A Montgomery step is then a mask and a few shifts.
import { abs, bitLength } from './algebra.js';
import type { Layout } from './layout.js';
import { type ReductionColumn, reductionPlan } from './reduction.js';

type Term = ReductionColumn['terms'][number];

const shiftOf = ({ constant }: Term): number => bitLength(abs(constant)) - 1;

/** Σ mᵢ·|constantᵢ| by Horner's rule, whose inner shifts the engine often has from an earlier column. */
function magnitude(terms: Term[], below = 0): string {
  const [least, ...others] = terms.toSorted((a, b) => shiftOf(a) - shiftOf(b));
  if (abs(least.constant) !== 1n << BigInt(shiftOf(least))) throw new Error('a limb of p is no power of two');
  const inner = others.length ? ` + ${magnitude(others, shiftOf(least))}` : '';
  return `((m${least.from}${inner}) << ${shiftOf(least) - below})`;
}

const signed = (terms: Term[]): string[] =>
  [-1n, 1n].flatMap((sign) => {
    const some = terms.filter(({ constant }) => constant * sign > 0n);
    return some.length ? [`${sign < 0n ? '-' : '+'} ${magnitude(some)}`] : [];
  });

/** The lines of each column, which together write to `r` the columns divided by R, with normal limbs. */
export function sparseSteps(layout: Layout, columnOf: (k: number) => string): string[][] {
  const { count, bits } = layout;
  const [mask, half] = [2 ** bits - 1, 2 ** (bits - 1)];
  return reductionPlan(layout, false).map(({ terms, role }, k) => {
    // What waits for the column before comes last.
    const total = `const t${k} = ${[
      columnOf(k),
      ...(role === 'output' ? [`+ ${half}`] : []),
      ...signed(terms.filter(({ from }) => from < k - 1)),
      ...(k ? [`+ (t${k - 1} >> ${bits})`] : []),
      ...signed(terms.filter(({ from }) => from === k - 1)),
    ].join(' ')};`;
    if (role !== 'output') return [total, `const m${k} = t${k} & ${mask};`];
    return [
      total,
      `store<i32>(r, (<i32>t${k} & ${mask}) - ${half}, ${4 * (k - count)});`,
      ...(k === 2 * count - 2 ? [`store<i32>(r, <i32>(t${k} >> ${bits}), ${4 * (count - 1)});`] : []),
    ];
  });
}
