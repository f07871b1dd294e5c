// The files of docs/tpm.md, run as they stand. Only the device is replaced, by a stand-in that leads to the tests' swtpm.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { blocksIn, promisedBy } from '../../../scripts/examples.mjs';
import { ROOT } from '../../support/built.js';
import { describeTpm } from './support.js';

const folder = join(ROOT, '.cache', 'tpm-manual');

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
  test.each(['meter.mjs', 'attested.mjs'])('%s prints what it says', async (name) => {
    const files = blocksIn(readFileSync(join(ROOT, 'docs/tpm.md'), 'utf8')).filter(({ file }) => file);
    mkdirSync(folder, { recursive: true });
    for (const { file, source } of files) writeFileSync(join(folder, file), source);
    writeFileSync(join(folder, 'fs.mjs'), 'export const open = (...given) => globalThis.manual.open(...given);');
    const outfile = join(folder, `built-${name}`);
    const entry = (file) => join(ROOT, `src/entries/${file}.ts`);
    const { metafile } = await build({
      ...{ entryPoints: [join(folder, name)], outfile, bundle: true, format: 'esm', metafile: true },
      alias: {
        'node:fs/promises': join(folder, 'fs.mjs'),
        veilsig: entry('index'),
        'veilsig/tpm-daa': entry('tpm-daa'),
      },
      define: { 'console.log': 'globalThis.manual.log' },
    });
    // With no import left, the program cannot reach a real device.
    expect(Object.values(metafile.outputs).flatMap(({ imports }) => imports)).toEqual([]);

    const [opened, printed] = [[], []];
    globalThis.manual = { open: deviceFor(tpm, opened), log: (value) => printed.push(`${value}`) };
    await import(pathToFileURL(outfile).href).finally(() => delete globalThis.manual);
    expect(opened).toEqual([['/dev/tpmrm0', 'r+']]);
    expect(printed).toEqual(promisedBy(files.find(({ file }) => file === name).source));
    expect(printed).not.toEqual([]);
  });
});
