// Builds the kernels whose sources changed: `tsx wasm/generate/build.ts [--checked] [NAME...]`.
// Each goes to `.cache/wasm/<name>.<build>.wasm`, and its SIMD build also to `src/generated/<name>.ts` in base64.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Build, compile, type Kernel, ROOT } from './compile.js';
import { KERNELS } from './kernels.js';

const CACHE = join(ROOT, '.cache', 'wasm');
const EMBEDDED = join(ROOT, 'src', 'generated');

function fingerprint(kernel: Kernel, build: Build): string {
  const hash = createHash('sha256').update(JSON.stringify([kernel, kernel.generate(build), process.env.VEILSIG_NAMES]));
  const sources = readdirSync(join(ROOT, 'wasm', 'assembly'), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => join('wasm', 'assembly', file));
  for (const file of [...sources.sort(), 'wasm/generate/compile.ts', 'node_modules/assemblyscript/package.json']) {
    hash.update(readFileSync(join(ROOT, file)));
  }
  return hash.digest('hex');
}

async function refresh(kernel: Kernel, build: Build): Promise<void> {
  const binary = join(CACHE, `${kernel.name}.${build}.wasm`);
  const stamp = `${binary}.sha256`;
  const embedded = join(EMBEDDED, `${kernel.name}.ts`);
  const wanted = fingerprint(kernel, build);
  const outputs = build === 'simd' ? [binary, stamp, embedded] : [binary, stamp];
  if (outputs.every(existsSync) && readFileSync(stamp, 'utf8') === wanted) return;

  console.error(`Compiling the ${kernel.name} kernel (${build})`);
  const bytes = Buffer.from(await compile(kernel, build));
  writeFileSync(binary, bytes);
  if (build === 'simd') {
    const code = `const code: string = '${bytes.toString('base64')}';\nexport default code;\n`;
    writeFileSync(embedded, `// Generated from wasm/. Do not edit.\n${code}`);
  }
  writeFileSync(stamp, wanted);
}

const { values, positionals } = parseArgs({ options: { checked: { type: 'boolean' } }, allowPositionals: true });
for (const folder of [CACHE, EMBEDDED]) mkdirSync(folder, { recursive: true });
for (const kernel of KERNELS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  await refresh(kernel, 'simd');
  if (values.checked) await refresh(kernel, 'checked');
}
