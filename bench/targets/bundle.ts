// Builds the code that is measured. Rolldown leaves each top-level `const` as it is. esbuild would turn it into a `var`,
// which JITs cannot fold, and tsx wraps every closure in a call that names it.
import { writeFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'rolldown';

const source = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));

const NOTHING = '\0nothing';

/** Peers ask for Node's modules on paths that a browser never takes. */
const withoutNode: Plugin = {
  name: 'without-node',
  resolveId: (id) => (isBuiltin(id) || id === '@chainsafe/blst' ? NOTHING : null),
  load: (id) => (id === NOTHING ? 'module.exports = {};' : null),
};

const html = (script: string): string =>
  `<!doctype html><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Veilsig benchmarks</title><link rel="icon" href="data:,"><body><script type="module" src="${script}"></script>`;

/** Writes `worker.js` and its chunks to `dir`, with the page that drivers open. */
export async function bundleBrowser(dir: string): Promise<void> {
  for (const name of ['worker', 'page']) {
    await build({
      input: { [name]: source(`browser/${name}.ts`) },
      platform: 'browser',
      plugins: [withoutNode],
      logLevel: 'silent',
      output: { dir, minify: false },
    });
  }
  await writeFile(join(dir, 'index.html'), html('page.js'));
  await writeFile(join(dir, 'frame.html'), html('worker.js'));
}

/** Returns the script of a case's process. Packages stay outside it, so `dir` must lie in this project. */
export async function bundleNode(dir: string): Promise<string> {
  await build({
    input: { worker: source('targets/node-worker.ts') },
    platform: 'node',
    external: /^(?!@noble\/)[@a-z][^:\\]*$/,
    logLevel: 'silent',
    output: { dir, minify: false },
  });
  return join(dir, 'worker.js');
}
