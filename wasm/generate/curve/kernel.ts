import type { Kernel } from '../compile.js';
import { declaration } from '../wat.js';
import { range } from './algebra.js';
import { constants, curveConstants, data } from './constants.js';
import { groupsModule } from './groups.js';
import { Layout } from './layout.js';
import type { CurveParameters } from './parameters.js';
import { armTwin, productRoutines } from './products.js';
import { foldedCount } from './reduction.js';
import { commonRoutines, limbRoutines } from './sums.js';
import { wideProducts } from './wide-products.js';
import { wideLimbRoutines } from './wide-sums.js';

/** A class whose fields only give it a size, so that generic code can ask `offsetof` for it. */
const storage = (name: string, size: number): string =>
  `@unmanaged export class ${name} { ${range(size / 16)
    .map((i) => `private lanes${i}: v128;`)
    .join(' ')} }`;

function limbsModule(curve: CurveParameters, layout: Layout): string[] {
  const { p, limbs } = curve;
  const narrow = new Layout(curve, 'simd');
  return [
    ...constants('bool', { CHECKED: layout.checked }),
    ...constants('i32', { LIMBS: limbs.count, LIMB_BITS: limbs.bits }),
    ...constants('f64', { MODULUS_OVER_RADIX: Number(p) / Number(layout.R) }),
    ...constants('usize', {
      FP_SIZE: layout.size,
      PRODUCT_SIZE: layout.productSize,
      MODULUS_LIMBS: data(narrow.words(narrow.limbs(p))),
    }),
    storage('FpStorage', layout.size),
    storage('Fp2Storage', 2 * layout.size),
    ...(layout.laneBits === 64
      ? [...wideProducts(layout).map(declaration), ...wideLimbRoutines(layout)]
      : [...productRoutines(layout), ...limbRoutines(layout)]),
    ...commonRoutines(layout, curve.pairing?.xi ?? 1n),
  ];
}

/** The module of one curve. Its pages hold the regions of wasm/assembly/curve/memory.ts. */
export const curveKernel = (curve: CurveParameters): Kernel => ({
  name: curve.name,
  entry: `wasm/assembly/${curve.pairing ? 'pairing' : 'curve'}-kernel.ts`,
  pages: 31,
  compact: Boolean(curve.pairing) || curve.scalarSize > 32,
  wide: () => wideProducts(new Layout(curve, 'wide')),
  arm: foldedCount(new Layout(curve, 'simd')) > 0 ? () => armTwin(new Layout(curve, 'simd')) : undefined,
  generate(build) {
    const layout = new Layout(curve, build);
    return {
      limbs: limbsModule(curve, layout).join('\n'),
      constants: curveConstants(curve, layout).join('\n'),
      groups: groupsModule(Boolean(curve.pairing)).join('\n'),
      family: `export * from '../families/${curve.family}';`,
    };
  },
});
