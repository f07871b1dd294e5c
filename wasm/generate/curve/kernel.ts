import type { Kernel } from '../compile.js';
import { range } from './algebra.js';
import { constants, curveConstants, data } from './constants.js';
import { groupsModule } from './groups.js';
import { Layout } from './layout.js';
import type { CurveParameters } from './parameters.js';
import { productRoutines } from './products.js';
import { sumRoutines } from './sums.js';

/** A class whose fields only give it a size, so that generic code can ask `offsetof` for it. */
const storage = (name: string, size: number): string =>
  `@unmanaged export class ${name} { ${range(size / 16)
    .map((i) => `private lanes${i}: v128;`)
    .join(' ')} }`;

function limbsModule(layout: Layout, xi: bigint): string[] {
  const { p, R, count, bits, vectors } = layout;
  const modulus = layout.limbs(p);
  return [
    ...constants('bool', { CHECKED: layout.checked }),
    ...constants('i32', { LIMBS: count, LIMB_BITS: bits }),
    ...constants('f64', { MODULUS_OVER_RADIX: Number(p) / Number(R) }),
    ...constants('usize', {
      FP_SIZE: layout.size,
      WIDE_SIZE: layout.wideSize,
      MODULUS_LIMBS: data(range(4 * vectors).map((i) => modulus[i] ?? 0n)),
    }),
    storage('FpStorage', layout.size),
    storage('Fp2Storage', 2 * layout.size),
    ...productRoutines(layout),
    ...sumRoutines(layout, xi),
  ];
}

/** The module of one curve. Its pages hold the regions of wasm/assembly/curve/memory.ts. */
export const curveKernel = (curve: CurveParameters): Kernel => ({
  name: curve.name,
  entry: `wasm/assembly/${curve.pairing ? 'pairing' : 'curve'}-kernel.ts`,
  pages: 27,
  generate(build) {
    const layout = new Layout(curve.p, curve.limbs.count, curve.limbs.bits, build === 'checked');
    return {
      limbs: limbsModule(layout, curve.pairing?.xi ?? 1n).join('\n'),
      constants: curveConstants(curve, layout).join('\n'),
      groups: groupsModule(Boolean(curve.pairing)).join('\n'),
      family: `export * from '../families/${curve.family}';`,
    };
  },
});
