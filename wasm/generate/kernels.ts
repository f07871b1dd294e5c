import type { Kernel } from './compile.js';
import { curveKernel } from './curve/kernel.js';
import { bls12_381 } from './curves/bls12-381.js';
import { bn254 } from './curves/bn254.js';
import { p256 } from './curves/p256.js';
import { RSA } from './rsa/kernel.js';
import { SHA256 } from './sha256.js';

/** Every module that the package ships. */
export const KERNELS: Kernel[] = [...[bls12_381, bn254, p256].map(curveKernel), RSA, SHA256];
