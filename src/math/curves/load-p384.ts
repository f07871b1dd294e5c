import { backendLoader } from '../../core/backend.js';
import type { Builds } from '../../core/builds.js';
import { Sha384Xmd } from '../../hash/sha384.js';
import { SEC1 } from './encoding.js';
import type { CurveSpec } from './groups.js';
import { wasmCurve } from './wasm/curve.js';

export const P384: CurveSpec<'p384'> = {
  name: 'p384',
  group: 'P-384',
  fieldSize: 48,
  scalarSize: 48,
  L: { field: 72, scalar: 72 },
  Expander: Sha384Xmd,
  format: SEC1,
};

export const P384_BUILDS: Builds = {
  simd: () => import('../../generated/p384.js'),
  wide: () => import('../../generated/p384.wide.js'),
};

export const loadP384 = /* @__PURE__ */ backendLoader({
  name: 'p384',
  builds: P384_BUILDS,
  wasm: (instance) => wasmCurve(P384, instance),
  js: async () => (await import('./js/p384.js')).create(P384),
});
