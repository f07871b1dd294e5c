// The files of docs/tpm.md, run as they stand. Only the device is replaced, by a stand-in that leads to the tests' swtpm.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { beforeAll, expect, test } from 'vitest';
import { blocksIn, promisedBy } from '../../../scripts/examples.mjs';
import { ROOT } from '../../support/built.js';
import { describeTpm } from './support.js';

const folder = join(ROOT, '.cache', 'tpm-manual');
/** The test runner loads these, so that no kernel is bundled. */
const ENTRIES = { veilsig: '../../../src/entries/index.ts', 'veilsig/tpm-daa': '../../../src/entries/tpm-daa.ts' };

/** Linux's device: a write runs a command, and the next read gives the whole response. */
const deviceFor = (tpm, opened) => async (path, flags) => {
  let response: Buffer;
  opened.push([path, flags]);
  return {
    async write(command) {
      response = await tpm.send(command);
    },
    read: async (buffer) => ({ buffer, bytesRead: response.copy(buffer) }),
  };
};

describeTpm('the manual', (tpm) => {
  const files = blocksIn(readFileSync(join(ROOT, 'docs/tpm.md'), 'utf8')).filter(({ file }) => file);
  const programs = ['meter.mjs', 'attested.mjs'];

  beforeAll(async () => {
    mkdirSync(folder, { recursive: true });
    for (const { file, source } of files) writeFileSync(join(folder, file), source);
    writeFileSync(join(folder, 'fs.mjs'), 'export const open = (...given) => globalThis.manual.open(...given);');
    const { metafile } = await build({
      entryPoints: programs.map((name) => join(folder, name)),
      ...{ outdir: join(folder, 'built'), bundle: true, format: 'esm', metafile: true },
      alias: { 'node:fs/promises': join(folder, 'fs.mjs') },
      plugins: [
        {
          name: 'sources',
          setup: ({ onResolve }) =>
            onResolve({ filter: /^veilsig/ }, ({ path }) => ({ path: ENTRIES[path], external: true })),
        },
      ],
      define: { 'console.log': 'globalThis.manual.log' },
    });
    // With no other import left, the programs cannot reach a real device.
    const imported = Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path));
    expect([...new Set(imported)]).toEqual(Object.values(ENTRIES));
  });

  test.each(programs)('%s prints what it says', async (name) => {
    const [opened, printed] = [[], []];
    globalThis.manual = { open: deviceFor(tpm, opened), log: (value) => printed.push(`${value}`) };
    await import(pathToFileURL(join(folder, 'built', name.replace('.mjs', '.js'))).href).finally(
      () => delete globalThis.manual,
    );
    expect(opened).toEqual([['/dev/tpmrm0', 'r+']]);
    expect(printed).toEqual(promisedBy(files.find(({ file }) => file === name).source));
    expect(printed).not.toEqual([]);
  });
});
