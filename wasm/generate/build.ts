// Builds the kernels whose sources changed: `tsx wasm/generate/build.ts [--checked] [NAME...]`.
// Each goes to `.cache/wasm/<name>.<build>.wasm`, and what ships also to `src/generated/` in base64.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { type Build, compile, type Kernel, ROOT } from './compile.js';
import { KERNELS } from './kernels.js';

const CACHE = join(ROOT, '.cache', 'wasm');
const EMBEDDED = join(ROOT, 'src', 'generated');

function fingerprint(kernel: Kernel, build: Build, sources: string[]): string {
  const hash = createHash('sha256').update(
    JSON.stringify([kernel, kernel.generate(build), build === 'wide' && kernel.wide?.(), process.env.VEILSIG_NAMES]),
  );
  for (const file of [
    ...sources,
    'wasm/generate/compile.ts',
    'wasm/generate/wat.ts',
    'node_modules/assemblyscript/package.json',
  ]) {
    hash.update(existsSync(join(ROOT, file)) ? readFileSync(join(ROOT, file)) : 'absent');
  }
  return hash.digest('hex');
}

async function refresh(kernel: Kernel, build: Build): Promise<void> {
  const binary = join(CACHE, `${kernel.name}.${build}.wasm`);
  const stamp = `${binary}.txt`;
  const embedded = join(EMBEDDED, `${kernel.name}${build === 'wide' ? '.wide' : ''}.ts`);
  if ([binary, stamp, ...(build === 'checked' ? [] : [embedded])].every(existsSync)) {
    const [built, ...sources] = readFileSync(stamp, 'utf8').split('\n');
    if (built === fingerprint(kernel, build, sources)) return;
  }

  console.error(`Compiling the ${kernel.name} kernel (${build})`);
  const { bytes, sources } = await compile(kernel, build);
  writeFileSync(binary, bytes);
  if (build !== 'checked') {
    const code = `const code: string = '${Buffer.from(bytes).toString('base64')}';\nexport default code;\n`;
    writeFileSync(embedded, `// Generated from wasm/. Do not edit.\n${code}`);
  }
  writeFileSync(stamp, [fingerprint(kernel, build, sources), ...sources].join('\n'));
}

const { values, positionals } = parseArgs({ options: { checked: { type: 'boolean' } }, allowPositionals: true });
for (const folder of [CACHE, EMBEDDED]) mkdirSync(folder, { recursive: true });
for (const kernel of KERNELS.filter(({ name }) => positionals.length === 0 || positionals.includes(name))) {
  await refresh(kernel, 'simd');
  if (kernel.wide) await refresh(kernel, 'wide');
  if (values.checked) await refresh(kernel, 'checked');
}
