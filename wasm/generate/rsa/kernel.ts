import type { Kernel } from '../compile.js';
import { BAND_ROUTINES, bands } from './bands.js';
import { columns } from './columns.js';

export const RSA: Kernel = {
  name: 'rsa',
  entry: 'wasm/assembly/rsa/index.ts',
  pages: 26,
  generate: (build) => ({ columns: columns(build === 'checked'), bands: bands() }),
  wide: () => BAND_ROUTINES,
};
