// A user's text file, as editors, spreadsheets and PowerShell save it.
import { readFileSync } from 'node:fs';
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding.js';
import { chardet } from 'jschardet';

/** Among more candidates, a file with few accents is often guessed wrong. */
const GUESS = { includeEncodings: ['utf-8', 'windows-1252'], maxBytes: Number.MAX_SAFE_INTEGER };

/** A byte-order mark, as UTF-16 has, overrules the guess. */
export function encodingOf(bytes: Uint8Array, isWhole: boolean): string {
  // Without a line end after it, an accent in the last byte would pass for UTF-8 that was cut short.
  const sample = isWhole ? Buffer.concat([bytes, Buffer.from('\n')]) : bytes;
  return getBOMEncoding(bytes) ?? chardet.detect(sample, GUESS).encoding ?? 'utf-8';
}

/** Node 20's own decoder reads Windows-1252 as Latin-1. */
export function readText(path: string): string {
  const bytes = readFileSync(path);
  return new TextDecoder(encodingOf(bytes, true)).decode(bytes);
}
