import { backendLoader } from '../../core/backend.js';
import type { Builds } from '../../core/builds.js';
import { Sha256Xmd } from '../../hash/sha256-xmd.js';
import { SEC1 } from './encoding.js';
import type { CurveSpec } from './groups.js';
import { wasmPairing } from './wasm/pairing.js';

export const BN_P256: CurveSpec<'bn-p256'> = {
  name: 'bn-p256',
  group: 'G1',
  fieldSize: 32,
  scalarSize: 32,
  L: { field: 48, scalar: 48 },
  Expander: Sha256Xmd,
  format: SEC1,
};

export const BN_P256_BUILDS: Builds = {
  simd: () => import('../../generated/bn-p256.js'),
  arm: () => import('../../generated/bn-p256.arm.js'),
  wide: () => import('../../generated/bn-p256.wide.js'),
};

export const loadBnP256 = /* @__PURE__ */ backendLoader({
  name: 'bn-p256',
  builds: BN_P256_BUILDS,
  wasm: (instance) => wasmPairing(BN_P256, instance),
  js: async () => (await import('./js/bn-p256.js')).create(BN_P256),
});
