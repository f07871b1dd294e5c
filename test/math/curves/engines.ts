// Every way to run the arithmetic: each wasm build, and the fallback.
import { readFileSync } from 'node:fs';
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { bn254 } from '@noble/curves/bn254.js';
import { p256, p384 } from '@noble/curves/nist.js';
import { bnP256 } from '../../../src/math/curves/js/bn-p256.js';
import { loadBls12381 } from '../../../src/math/curves/load-bls12-381.js';
import { loadBnP256 } from '../../../src/math/curves/load-bn-p256.js';
import { loadBn254 } from '../../../src/math/curves/load-bn254.js';
import { loadP256 } from '../../../src/math/curves/load-p256.js';
import { loadP384 } from '../../../src/math/curves/load-p384.js';

/** Node has no wide arithmetic yet, so `npm run test:wide` runs these tests again in Bun, on that build alone. */
const WIDE = Boolean(process.env.VEILSIG_WIDE);

/** `npm run test:arm` traces the arm build on any processor. */
const ARM = Boolean(process.env.VEILSIG_ARM) || !['x64', 'ia32'].includes(process.arch);

/** With the one that only `tpm-daa` uses. */
export const PAIRING_CURVES = ['bls12-381', 'bn254', 'bn-p256'];

export const hasArmBuild = (kernel) => !WIDE && PAIRING_CURVES.includes(kernel);
export const SHIPPED = WIDE ? 'wide' : 'simd';
export const shippedOf = (kernel) => (ARM && hasArmBuild(kernel) ? 'arm' : SHIPPED);
export const BUILDS = WIDE ? ['wide'] : ['simd', 'checked'];
export const ENGINES = WIDE ? BUILDS : [...BUILDS, 'js'];

export const LOADERS = {
  'bls12-381': loadBls12381,
  bn254: loadBn254,
  'bn-p256': loadBnP256,
  p256: loadP256,
  p384: loadP384,
};
/** With or without a pairing. */
export const ALL_CURVES = Object.keys(LOADERS);

/** The oracle. BN P-256 is the fallback's own, made of noble's parts, and the samples of `tpm-daa` check that. */
export const NOBLE = {
  'bls12-381': bls12_381,
  bn254,
  'bn-p256': bnP256,
  p256: { G1: { Point: p256.Point } },
  p384: { G1: { Point: p384.Point } },
};

const modules = new Map();

export function moduleOf(curve, build) {
  const path = new URL(`../../../.cache/wasm/${curve}.${build}.wasm`, import.meta.url);
  if (!modules.has(path.href)) modules.set(path.href, new WebAssembly.Module(readFileSync(path)));
  return modules.get(path.href);
}

/** Factory options that select an engine. */
export const optionsFor = (curve, engine) =>
  engine === 'js' ? { curve, backend: 'js' } : { curve, backend: 'wasm', modules: [moduleOf(curve, engine)] };

/** The internal interface. */
export const load = (curve, engine) => LOADERS[curve](optionsFor(curve, engine));

export const bigEndian = (value, size) =>
  new Uint8Array(Buffer.from(value.toString(16).padStart(2 * size, '0'), 'hex'));
export const integer = (bytes) => BigInt(`0x0${Buffer.from(bytes).toString('hex')}`);

/** A noble point as `toCoordinates` writes it. */
export function coordinatesOf(point, size) {
  const { x, y } = point.toAffine();
  const parts = typeof x === 'bigint' ? [x, y] : [x.c1, x.c0, y.c1, y.c0];
  return new Uint8Array(Buffer.concat(parts.map((part) => bigEndian(part, size))));
}
