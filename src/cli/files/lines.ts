// JSON Lines of any length, in flat memory.
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { attempt, fail } from '../../core/errors.js';
import { located } from '../errors.js';
import { note } from '../terminal.js';
import { labelOf, MIB, streamOf } from './read.js';

const LONGEST_LINE = 64 * MIB;

export type Fields = Record<string, unknown>;

/** JSON is UTF-8, but PowerShell saves it as UTF-16 with a byte-order mark. */
async function* linesOf(path: string, fatal = true): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let held = '';
  for await (const chunk of streamOf(path)) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8', { fatal });
    const lines = decoder.decode(chunk, { stream: true }).split(/\r*\n|\r(?=\{)/);
    lines[0] = held + lines[0];
    if (lines[0].length > LONGEST_LINE)
      fail('too-large', `a line is longer than the limit of ${LONGEST_LINE / MIB} MiB`);
    held = lines.pop() as string;
    yield* lines;
  }
  yield held + (decoder?.decode() ?? '');
}

/** The parser's own message would quote the text, which may be a secret in the wrong place. */
export function objectIn(text: string): Fields {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch {}
  if (typeof value !== 'object' || value === null || Array.isArray(value)) fail('malformed', 'it is not a JSON object');
  return value as Fields;
}

/**
 * The entries of a file that `appendLog` writes. A crash or a full disk leaves part of one with no line end, and the next
 * follows on that line. Such a part is passed over, since its command failed. Other damage is refused.
 */
export async function* logLines(path: string): AsyncGenerator<string> {
  const isWhole = (part: string): boolean => attempt(() => objectIn(part)) !== undefined;
  let last: string | undefined;
  for await (const line of linesOf(path, false)) {
    if (last !== undefined) yield last;
    const parts = line.split(/(?=\{"time":)/);
    last = parts.pop();
    yield* parts.filter(isWhole);
  }
  if (last && isWhole(last)) yield last;
  else if (last) note(`Passed over the last entry of ${path}, which was cut short.`);
}

/** What `read` makes of each line's object. It passes over blank lines, and its errors name the line. */
export async function* jsonLines<T>(
  path: string,
  read: (fields: Fields, line: number) => T,
  linesIn: (path: string) => AsyncIterable<string> = linesOf,
): AsyncGenerator<T> {
  let number = 0;
  try {
    for await (const line of linesIn(path)) {
      number++;
      if (line.trim() === '') continue;
      let item: T;
      try {
        item = read(objectIn(line.trim()), number);
      } catch (error) {
        throw located(`line ${number}`, error);
      }
      yield item;
    }
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw located(labelOf(path), error);
    fail('malformed', `${labelOf(path)} is not in UTF-8 or UTF-16: save it as UTF-8`);
  }
}
