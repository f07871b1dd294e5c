// Makes a fresh clone usable: installs the dependencies if they are missing, then builds the kernels that changed.
// It is plain JavaScript because it runs before anything is installed. Its arguments go to the kernel build.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const root = new URL('..', import.meta.url);

function run(command, args, options) {
  // Output goes to stderr, so that stdout holds only what the user's command prints.
  const { status } = spawnSync(command, args, { cwd: fileURLToPath(root), stdio: ['ignore', 2, 2], ...options });
  if (status !== 0) process.exit(status ?? 1);
}

// The tools need wasm even when the program that follows is to run without it.
const env = { ...process.env, NODE_OPTIONS: process.env.NODE_OPTIONS?.replace('--jitless', '') ?? '' };
const { dependencies, devDependencies } = JSON.parse(readFileSync(new URL('package.json', root), 'utf8'));
const installed = (name) => existsSync(new URL(`node_modules/${name}/package.json`, root));

if (!Object.keys({ ...dependencies, ...devDependencies }).every(installed)) {
  console.error('Installing dependencies');
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--no-dry-run', '--no-global'];
  run('npm', ['ci', ...flags], { env, shell: process.platform === 'win32' });
}
run(process.execPath, ['--import', 'tsx', 'wasm/generate/build.ts', ...process.argv.slice(2)], { env });
