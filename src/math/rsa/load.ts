import type { Options } from '../../core/options.js';
import { backendLoader } from '../backend.js';
import type { Arithmetic } from './arithmetic.js';

export const loadArithmetic: (options: Options) => Promise<Arithmetic> = /* @__PURE__ */ backendLoader<Arithmetic>({
  name: 'rsa',
  code: () => Promise.reject(new Error('the rsa kernel is not built')),
  wasm: () => Promise.reject(new Error('the rsa kernel has no binding')),
  js: async () => (await import('./js.js')).create(),
});
