// Fills dist/, which is all that the package ships: the compiled sources, and each kernel as a .wasm file.
// An argument names another folder to fill.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, rmSync } from 'node:fs';

const dist = process.argv[2] ?? 'dist';
rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--outDir', dist], {
  stdio: ['ignore', 2, 2],
});
mkdirSync(`${dist}/wasm`);
for (const file of readdirSync('.cache/wasm').filter((name) => name.endsWith('.simd.wasm'))) {
  copyFileSync(`.cache/wasm/${file}`, `${dist}/wasm/${file.replace('.simd', '')}`);
}
