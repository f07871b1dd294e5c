import { backendLoader } from '../../core/backend.js';
import type { Builds } from '../../core/builds.js';
import { Sha256Xmd } from '../../hash/sha256-xmd.js';
import type { CurveSpec } from './groups.js';
import { wasmPairing } from './wasm/pairing.js';

export const BLS12_381: CurveSpec<'bls12-381'> = {
  name: 'bls12-381',
  group: 'G1',
  fieldSize: 48,
  scalarSize: 32,
  L: { field: 64, scalar: 48 },
  Expander: Sha256Xmd,
  format: { prefix: 0, mask: 0xe0, flags: [0x80, 0xa0, 0xc0] },
  cofactor: 0xd201000000010001n,
};

export const BLS12_381_BUILDS: Builds = {
  simd: () => import('../../generated/bls12-381.js'),
  arm: () => import('../../generated/bls12-381.arm.js'),
  wide: () => import('../../generated/bls12-381.wide.js'),
};

export const loadBls12381 = /* @__PURE__ */ backendLoader({
  name: 'bls12-381',
  builds: BLS12_381_BUILDS,
  wasm: (instance) => wasmPairing(BLS12_381, instance),
  js: async () => (await import('./js/bls12-381.js')).create(BLS12_381),
});
