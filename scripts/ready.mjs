// Makes a fresh clone usable: installs the dependencies if they are missing, then builds the kernels that changed.
// Its arguments go to the kernel build.
import { install, run } from './tools.mjs';

const root = new URL('..', import.meta.url);
install(root);
run(root, process.execPath, ['--import', 'tsx', 'wasm/generate/build.ts', ...process.argv.slice(2)]);
