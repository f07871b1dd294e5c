// The package as users get it, for tests that run programs in processes of their own.
import { execFile, execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

const project = join(ROOT, '.cache', `project-${process.env.VITEST_POOL_ID ?? 0}`);
let built = false;
let programs = 0;

/** A folder in which `veilsig` is installed, freshly built. Other packages resolve to the checkout's. */
export function builtProject() {
  if (built) return project;
  const installed = join(project, 'node_modules', 'veilsig');
  rmSync(project, { recursive: true, force: true });
  mkdirSync(installed, { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  copyFileSync(join(ROOT, 'package.json'), join(installed, 'package.json'));
  execFileSync(process.execPath, ['scripts/build.mjs', join(installed, 'dist')], { cwd: ROOT });
  built = true;
  return project;
}

/** Runs an ES module there, and returns what it prints. Rejects if it fails or does not exit by itself. */
export function runProgram(source, { nodeArgs = [], args = [] } = {}) {
  const path = join(builtProject(), `program-${programs++}.js`);
  writeFileSync(path, source);
  return new Promise((resolve, reject) => {
    execFile(process.execPath, [...nodeArgs, path, ...args], { cwd: project, timeout: 100_000 }, (error, stdout) =>
      error ? reject(error) : resolve(stdout),
    );
  });
}
