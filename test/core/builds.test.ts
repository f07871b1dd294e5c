import { afterEach, expect, test, vi } from 'vitest';
import { backendLoader, compile } from '../../src/core/backend.js';
import { buildOf, fastestOf } from '../../src/core/builds.js';
import { BLS12_381_BUILDS } from '../../src/math/curves/load-bls12-381.js';
import { BN_P256_BUILDS } from '../../src/math/curves/load-bn-p256.js';
import { BN254_BUILDS } from '../../src/math/curves/load-bn254.js';
import { P256_BUILDS } from '../../src/math/curves/load-p256.js';
import { P384_BUILDS } from '../../src/math/curves/load-p384.js';
import { RSA_BUILDS } from '../../src/math/rsa/load.js';
import { KERNELS } from '../../wasm/generate/kernels.js';

const OFFERED = {
  'bls12-381': BLS12_381_BUILDS,
  bn254: BN254_BUILDS,
  'bn-p256': BN_P256_BUILDS,
  p256: P256_BUILDS,
  p384: P384_BUILDS,
  rsa: RSA_BUILDS,
};

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

test.each(Object.keys(OFFERED))('%s offers the builds that are made of it, and each names itself', async (name) => {
  const kernel = KERNELS.find((one) => one.name === name);
  expect(Object.keys(OFFERED[name])).toEqual(['simd', ...['arm', 'wide'].filter((build) => kernel[build])]);
  for (const build of Object.keys(OFFERED[name]).filter((one) => one !== 'wide')) {
    const { exports } = await WebAssembly.instantiate(await compile(OFFERED[name][build]));
    expect([buildOf(exports), `veilsig:${name}` in exports]).toEqual([build, true]);
  }
});

/** As in Firefox, JavaScript then sees the same NaN on every processor. */
function hideTheSign() {
  vi.stubGlobal('Float32Array', Int32Array);
}

test('the probe finds the processor that Node names, and so does its wasm half alone', () => {
  const { simd, arm } = BLS12_381_BUILDS;
  const expected = ['x64', 'ia32'].includes(process.arch) ? 'simd' : 'arm';
  expect(fastestOf({ simd, arm })).toBe(expected);
  hideTheSign();
  expect(fastestOf({ simd, arm })).toBe(expected);
});

/** The bits of each processor's own NaN. */
const NAN = { x86: 0xffc00000 | 0, ARM: 0x7fc00000 };

test.each([
  ['x86', 'V8', false, 'simd', 'simd'],
  ['x86', 'V8', true, 'wide', 'wide'],
  ['x86', 'Firefox', true, 'simd', 'simd'],
  ['ARM', 'V8', false, 'arm', 'simd'],
  ['ARM', 'V8', true, 'wide', 'wide'],
  ['ARM', 'Firefox', true, 'arm', 'simd'],
])('on %s, %s with wide arithmetic %s takes %s, and for RSA %s', (processor, engine, wide, ...expected) => {
  hideTheSign();
  vi.spyOn(WebAssembly, 'validate').mockReturnValue(wide);
  vi.spyOn(WebAssembly.Instance.prototype, 'exports', 'get').mockReturnValue({ f: () => NAN[processor] });
  if (engine === 'Firefox') vi.stubGlobal('InternalError', Error);
  expect([BLS12_381_BUILDS, RSA_BUILDS].map(fastestOf)).toEqual(expected);
});

test.each([
  ['x86', 'simd'],
  ['ARM', 'arm'],
])('on %s the loader fetches %s, and no other build', async (processor, build) => {
  hideTheSign();
  vi.spyOn(WebAssembly, 'validate').mockReturnValue(false);
  vi.spyOn(WebAssembly.Instance.prototype, 'exports', 'get').mockReturnValueOnce({ f: () => NAN[processor] });
  const builds = Object.fromEntries(Object.entries(BN254_BUILDS).map(([name, code]) => [name, vi.fn(code)]));
  const load = backendLoader({ name: 'bn254', builds, wasm: ({ exports }) => buildOf(exports) });
  expect(await load({ backend: 'wasm' })).toBe(build);
  expect(Object.keys(builds).filter((name) => builds[name].mock.calls.length > 0)).toEqual([build]);
});
