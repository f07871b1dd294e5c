// Writing files: whole or not at all, and secrets for their owner alone.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { access, appendFile, constants, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { fail } from '../../core/errors.js';
import { decodeHeader, isSecret } from '../../formats/header.js';
import { toText } from '../../formats/text.js';
import { within } from '../errors.js';

export const OWNER_ONLY = 0o600;

/** The file's mode, or `undefined` for the usual one. */
export const modeOf = (value: Uint8Array): number | undefined =>
  isSecret(decodeHeader(value).kind) ? OWNER_ONLY : undefined;

/** Makes a new name last through a power cut. Windows cannot open a folder, and needs no such step. */
async function syncFolderOf(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  const folder = await open(dirname(path));
  await folder.sync().finally(() => folder.close());
}

/** Refuses before any work a file that could not be written after it. */
export async function expectWritable(path: string): Promise<void> {
  if (path === '-') fail('invalid-argument', 'this must be a file, and cannot be -');
  await within(`cannot write ${path}`, () => access(dirname(path), constants.W_OK));
}

export async function expectNew(path: string): Promise<void> {
  await expectWritable(path);
  if (existsSync(path)) fail('duplicate', `${path} exists already, and is never overwritten: choose another name`);
}

/** Fails if the file exists. */
export const createFile = (path: string, text: string, mode?: number): Promise<void> =>
  within(`cannot write ${path}`, async () => {
    const file = await open(path, 'wx', mode);
    try {
      await file.writeFile(text);
      await file.sync();
    } catch (error) {
      await rm(path);
      throw error;
    } finally {
      await file.close();
    }
    await syncFolderOf(path);
  });

export const replaceFile = (path: string, text: string, mode?: number): Promise<void> =>
  within(`cannot write ${path}`, async () => {
    await writeFileAtomic(path, text, { mode });
    await syncFolderOf(path);
  });

/** Has `fill` write an empty file for the owner alone, which gets its name only when it is whole. */
export async function fillFile(path: string, fill: (partial: string) => Promise<void>): Promise<void> {
  // Not by the process id, which in a container is that of the process that was killed before.
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  await createFile(partial, '', OWNER_ONLY);
  try {
    await fill(partial);
    await appendFile(partial, '', { flush: true });
    await rename(partial, path);
    await syncFolderOf(path);
  } finally {
    await rm(partial, { force: true });
  }
}

export const streamFile = (path: string, pieces: AsyncIterable<string>): Promise<void> =>
  fillFile(path, (partial) => writeFile(partial, pieces));

export const createValue = (path: string, value: Uint8Array): Promise<void> =>
  createFile(path, `${toText(value)}\n`, modeOf(value));

export const replaceValue = (path: string, value: Uint8Array): Promise<void> =>
  replaceFile(path, `${toText(value)}\n`, modeOf(value));

/** Adds a line of JSON to a log, with the time. */
export const appendLog = (path: string, entry: object): Promise<void> =>
  within(`cannot write ${path}`, () =>
    appendFile(path, `${JSON.stringify({ time: new Date(), ...entry })}\n`, { mode: OWNER_ONLY, flush: true }),
  );
