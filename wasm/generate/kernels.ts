import type { Kernel } from './compile.js';
import { RSA } from './rsa/kernel.js';
import { SHA256 } from './sha256.js';

/** Every module that the package ships. */
export const KERNELS: Kernel[] = [RSA, SHA256];
