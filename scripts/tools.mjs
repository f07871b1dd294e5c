// Installs and runs the project's tools. It is plain JavaScript because it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

// The tools need wasm even when the program that follows is to run without it.
const env = { ...process.env, NODE_OPTIONS: process.env.NODE_OPTIONS?.replace('--jitless', '') ?? '' };

/** Runs a command in the folder at a URL, and exits if it fails. */
export function run(folder, command, args, options) {
  // Output goes to stderr, so that stdout holds only what the user's command prints.
  const where = { cwd: fileURLToPath(folder), env, stdio: ['ignore', 2, 2] };
  const { status, signal, error } = spawnSync(command, args, { ...where, ...options });
  if (status === null) console.error(`${command} failed: ${error?.message ?? `it was ended by ${signal}`}`);
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs what the folder's lock file names, if a dependency is missing. */
export function install(folder) {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(new URL('package.json', folder), 'utf8'));
  const installed = (name) => existsSync(new URL(`node_modules/${name}/package.json`, folder));
  if (Object.keys({ ...dependencies, ...devDependencies }).every(installed)) return;
  console.error('Installing dependencies');
  const flags = ['--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--no-dry-run', '--no-global'];
  run(folder, 'npm', ['ci', ...flags], { shell: process.platform === 'win32' });
}
