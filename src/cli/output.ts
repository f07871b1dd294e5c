// A command's result: text or JSON, on standard output or in the file of `--out`.
import { once } from 'node:events';
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { attempt, fail } from '../core/errors.js';
import { decodeHeader } from '../formats/header.js';
import { textOf } from '../formats/pasted.js';
import { pastedBytes, toText } from '../formats/text.js';
import { expectWritable, modeOf, OWNER_ONLY, replaceFile, streamFile } from './files/write.js';
import { KEPT_FILES } from './group/layout.js';

export interface Output {
  json?: boolean;
  out?: string;
}

const fileOf = ({ out }: Output): string | undefined => (out === '-' ? undefined : out);

export const printsOnTerminal = (output: Output): boolean => !fileOf(output) && process.stdout.isTTY;

async function toStandardOutput(text: string): Promise<void> {
  if (!process.stdout.write(text)) await once(process.stdout, 'drain');
}

/** Prints the lines, or with `--json` the object. `mode` is that of the file. */
export async function print(output: Output, json: object, lines: string[] = [], mode?: number): Promise<void> {
  const text = (output.json ? [JSON.stringify(json)] : lines).map((line) => `${line}\n`).join('');
  const file = fileOf(output);
  await (file ? replaceFile(file, text, mode) : toStandardOutput(text));
}

/** Prints a value's text form. In JSON it stands under `name`, beside `more`. */
export function printValue(output: Output, name: string, value: Uint8Array, more?: object): Promise<void> {
  const text = toText(value);
  return print(output, { [name]: text, ...more }, [text], modeOf(value));
}

export const printPrivate = (output: Output, json: object, lines: string[]): Promise<void> =>
  print(output, json, lines, OWNER_ONLY);

/** Prints text of any length as it comes. A file is for its owner alone. */
export async function printAll(output: Output, pieces: AsyncIterable<string>): Promise<void> {
  const file = fileOf(output);
  if (file) return streamFile(file, pieces);
  for await (const piece of pieces) await toStandardOutput(piece);
}

/** Prints CSV in which no cell is a formula, or with `--json` an array of the rows. */
export function printTable<Row>(
  output: Output,
  header: string[],
  rows: Iterable<Row> | AsyncIterable<Row>,
  cellsOf: (row: Row) => string[],
): Promise<void> {
  const line = (cells: string[]): string => stringify([cells], { escape_formulas: true, quoted_match: /[;\t]/ });
  async function* pieces(): AsyncGenerator<string> {
    // Excel needs the byte-order mark to read UTF-8.
    yield output.json ? '[' : (fileOf(output) ? '\ufeff' : '') + line(header);
    let count = 0;
    for await (const row of rows)
      yield output.json ? `${count++ ? ',' : ''}\n${JSON.stringify(row)}` : line(cellsOf(row));
    if (output.json) yield '\n]\n';
  }
  return printAll(output, pieces());
}

/** Whether the file starts as a key or a database does. */
function isIrreplaceable(path: string): boolean {
  const [file, buffer] = [openSync(path, 'r'), Buffer.alloc(512)];
  const start = buffer.subarray(0, readSync(file, buffer));
  closeSync(file);
  const text = textOf(start).trim();
  const kind =
    /veilsig\.[\w-]+\.([\w-]+)\./.exec(text)?.[1] ?? attempt(() => decodeHeader(pastedBytes(start, '')).kind);
  return text.startsWith('SQLite format') || /-key$|^pending-join$/.test(kind ?? '');
}

/** Refuses, before any work, an output that cannot be written or would replace a key or one of the `others`. */
export async function expectReplaceable(path: string, others: string[]): Promise<void> {
  await expectWritable(path);
  const refuse = (reason: string): never => fail('invalid-argument', `${path} ${reason}: choose another file to write`);
  const existing = statSync(path, { throwIfNoEntry: false });
  const isGiven = (one: string): boolean => others.some((other) => resolve(other) === resolve(one));
  const isKept = KEPT_FILES.includes(basename(path));
  if (isGiven(path)) refuse('is also another argument');
  if (isKept && isGiven(dirname(path))) refuse("is one of the group's own files");
  if (!existing) return;
  if (!existing.isFile()) refuse('is not a plain file');
  if (isKept || isIrreplaceable(path)) refuse("holds a key or a group's books");
}
