// A user's text file of any size, which can be read more than once.
import { isAscii } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { type FileHandle, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { fail } from '../../core/errors.js';
import { within } from '../errors.js';
import { encodingOf } from './decode.js';
import { labelOf, MIB, streamOf } from './read.js';
import { OWNER_ONLY } from './write.js';

export const LINE_END = /[\r\n]+/;
const CHUNK_BYTES = 65_536;
/** Of the chunks that are not plain ASCII. */
const SAMPLED_CHUNKS = 64;

/** Each call reads it from the start. */
export type Text = () => AsyncGenerator<string>;

async function* chunksOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  for (let position = 0; ; ) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(CHUNK_BYTES), 0, CHUNK_BYTES, position);
    if (bytesRead === 0) return;
    position += bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}

async function* decoded(file: FileHandle, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding);
  function checked(text: string): string {
    if (text.includes('\0')) fail('malformed', 'it is not a text file: save it as CSV UTF-8');
    if (text.length > MIB && text.split(LINE_END).some(({ length }) => length > MIB))
      fail('too-large', `it has a line of over ${MIB} characters, which is the limit`);
    // No-break spaces come with text from a web page.
    return text.replaceAll('\u00a0', ' ');
  }
  let held = '';
  for await (const chunk of chunksOf(file)) {
    const text = checked(held + decoder.decode(chunk, { stream: true }));
    const end = Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1;
    held = text.slice(end);
    yield text.slice(0, end);
  }
  // Ctrl-Z ends a file that was joined with DOS's `copy`.
  const last = held + decoder.decode();
  yield last.endsWith('\x1a') ? last.slice(0, -1) : last;
}

/** Work reads a copy that has no name, since a pipe can be read only once and a file may change meanwhile. */
export async function withText<T>(path: string, work: (text: Text) => Promise<T>): Promise<T> {
  const copy = join(tmpdir(), `veilsig-${randomUUID()}`);
  const file = await within(`cannot write in ${tmpdir()}`, () => open(copy, 'wx+', OWNER_ONLY));
  try {
    await rm(copy);
    await within(labelOf(path), async () => {
      for await (const chunk of streamOf(path)) await file.appendFile(chunk);
    });
    const sample: Uint8Array[] = [];
    for await (const chunk of chunksOf(file)) if (!isAscii(chunk) && sample.push(chunk) === SAMPLED_CHUNKS) break;
    const encoding = encodingOf(Buffer.concat(sample), sample.length < SAMPLED_CHUNKS);
    return await work(() => decoded(file, encoding));
  } finally {
    await file.close();
  }
}
