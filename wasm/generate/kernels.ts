import type { Kernel } from './compile.js';
import { RSA } from './rsa/kernel.js';

/** Every module that the package ships. */
export const KERNELS: Kernel[] = [RSA];
