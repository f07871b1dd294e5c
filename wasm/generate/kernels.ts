import type { Kernel } from './compile.js';

/** Every module that the package ships. */
export const KERNELS: Kernel[] = [];
