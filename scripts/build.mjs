// Fills dist/, which is all that the package ships: the entries with their types, each kernel as a .wasm file, and a
// self-contained copy for pages that have no bundler. An argument names another dist folder to fill.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, relative, sep } from 'node:path';
import { buildSync } from 'esbuild';
import { build } from 'rolldown';
import { buildCommand } from './build-command.mjs';

const dist = process.argv[2] ?? 'dist';
if (basename(dist) !== 'dist') throw new Error(`${dist} would be emptied first, so its name must be dist`);
rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.build.json', '--outDir', dist], {
  stdio: ['ignore', 2, 2],
});

/**
 * Loading a module costs Node more than running it, so what most entries need is a few chunks. Each takes these modules and
 * their imports, less what an earlier one has. An application's bundler still drops the parts that it does not use.
 */
const SHARED = {
  core: /^(core\/|formats\/(text|wire)|hash\/(message|sha256-xmd)|stores\/store)/,
  curves: /^(math\/curves\/wasm\/(curve|pairing)|proofs\/(batch|curve-setting|notation|schnorr|suite))\./,
  'bls12-381': /^math\/curves\/load-bls12-381/,
  pairings: /^proofs\/load-pairing/,
  groups: /^protocols\/group\/(assemble|blaming)/,
};
const groups = Object.entries(SHARED).map(([name, modules], i, all) => ({
  name,
  priority: all.length - i,
  test: (id) => modules.test(relative('src', id).replaceAll(sep, '/')),
}));

// The folders of both copies are all one level deep, so that the path to the worker's script holds from each.
await build({
  input: readdirSync('src/entries').map((file) => `src/entries/${file}`),
  external: /^@noble\//,
  transform: { target: 'es2022' },
  preserveEntrySignatures: 'strict',
  output: {
    dir: dist,
    entryFileNames: 'entries/[name].js',
    chunkFileNames: ({ facadeModuleId }) =>
      /[\\/]generated[\\/]/.test(facadeModuleId) ? 'generated/[name].js' : 'chunks/[name]-[hash].js',
    minifyInternalExports: false,
    codeSplitting: { groups },
  },
});

mkdirSync(`${dist}/wasm`);
for (const file of readdirSync('.cache/wasm').filter((name) => name.endsWith('.simd.wasm'))) {
  copyFileSync(`.cache/wasm/${file}`, `${dist}/wasm/${file.replace('.simd', '')}`);
}
writeFileSync(`${dist}/wasm/module.d.ts`, 'declare const kernel: WebAssembly.Module;\nexport default kernel;\n');

const BUNDLED = { bundle: true, minify: true, format: 'esm', target: 'es2022' };
buildSync({ ...BUNDLED, entryPoints: ['src/workers/script.ts'], outdir: `${dist}/workers` });

// A strict CSP forbids an inline import map, so this copy imports nothing by name.
buildSync({
  ...BUNDLED,
  entryPoints: ['src/entries/*.ts', 'src/workers/script.ts'],
  outdir: `${dist}/browser`,
  chunkNames: 'chunks/[name]-[hash]',
  splitting: true,
});
const bundled = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies);
const licences = bundled.map((name) => `${name}\n\n${readFileSync(`node_modules/${name}/LICENSE`, 'utf8')}`);
writeFileSync(`${dist}/BUNDLED-LICENSES.txt`, licences.join('\n\n'));

buildCommand(dist);
