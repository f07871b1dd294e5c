// Names and attributes as spreadsheets save them. Commands load this on demand, since the decoder is large.
import { pipeline } from 'node:stream';
import { parse as parser } from 'csv-parse';
import { parse } from 'csv-parse/sync';
import { fail } from '../../core/errors.js';
import { located, within } from '../errors.js';
import { attributeOf, type Invitee, nameOf } from '../names.js';
import { labelOf, MIB } from './read.js';
import { firstRows, Repeats } from './repeats.js';
import { LINE_END, type Text, withText } from './text.js';

/** A quote that is never closed would take in the rest of the file. */
const LONGEST_ROW = 4 * MIB;
const DELIMITERS = [',', ';', '\t', '|'];
/** Titles and notes may stand above the header. */
const LAST_HEADER_ROW = 20;
const ROWS = { relax_column_count: true, trim: true, record_delimiter: ['\r\r\n', '\r\n', '\n', '\r'] };

/** What spreadsheets call a row of sums. */
const TOTAL =
  /^((grand |sub[ -]?)?total[est]?|totaal|summe|gesamt(summe|ergebnis)?|итого?|合[計计]|总计)($|[\s:(])|^sum:?$/iu;
const FAILED_FORMULA = /^#(N\/[AD]|NV|[\p{Lu}/0¡¿]+[!?]|#+)$/u;

export interface Table {
  /** Reads them again. */
  invitees(): AsyncIterable<Invitee>;
  count: number;
  /** The numbers of the rows that hold sums, and no person. */
  totals: number[];
}

type Row = [cells: string[], number: number];

async function* rowsOf(text: Text, delimiter: string): AsyncGenerator<Row> {
  const options = { ...ROWS, delimiter, relax_quotes: true, max_record_size: LONGEST_ROW };
  let row = 0;
  // The loop gets the pipeline's errors.
  for await (const cells of pipeline(text(), parser(options), () => {})) yield [cells, ++row];
}

/** Enough of the text to hold the header. */
async function startOf(text: Text): Promise<string> {
  let start = '';
  for await (const piece of text()) {
    start += piece;
    if (start.split(LINE_END, LAST_HEADER_ROW + 1).length > LAST_HEADER_ROW) break;
  }
  return start;
}

const folded = (title: string): string =>
  title
    .normalize()
    .replace(/[\s_\u200b-]+/g, '')
    .toLowerCase();

/** The first row that has all the wanted titles, under the delimiter that gives it the most cells. */
function headerOf(text: string, wanted: string[]): { delimiter: string; at: number; titles: string[] } {
  const candidates = DELIMITERS.flatMap((delimiter) => {
    const lenient = { relax_quotes: true, skip_records_with_error: true, trim: false };
    const rows = parse(text, { ...ROWS, ...lenient, delimiter, to_line: LAST_HEADER_ROW });
    return rows.map((cells, at) => {
      const titles = cells.map((cell) => folded(cell.replaceAll('"', '')));
      return { delimiter, at, titles, lacking: wanted.filter((title) => !titles.includes(folded(title))) };
    });
  });
  const [best] = candidates.sort((a, b) => a.lacking.length - b.lacking.length || a.at - b.at);
  const lacking = best?.lacking ?? wanted;
  if (lacking.length > 0) {
    const advice = lacking.includes(wanted[0]) ? ', or name the column of names with --name-column' : '';
    fail('malformed', `no header row has a column ${lacking.map((one) => `"${one}"`).join(' or ')}: add it${advice}`);
  }
  const twice = wanted.find((title) => best.titles.filter((one) => one === folded(title)).length > 1);
  if (twice) fail('malformed', `row ${best.at + 1} has two columns "${twice}": rename one`);
  return best;
}

/** If the names are not in the first column, a closing row may have their count there. */
function isTotal(cells: string[], name: string, isLast: boolean): boolean {
  const isNameless = name === '' || (isLast && /^[\d.,' ]+$/.test(name));
  return TOTAL.test(isNameless ? (cells.find(Boolean) as string) : name);
}

async function tableIn(text: Text, nameColumn: string, attributes: string[]): Promise<Table> {
  const { delimiter, at, titles } = headerOf(await startOf(text), [nameColumn, ...attributes]);
  const cellIn = (cells: string[], title: string): string => cells[titles.indexOf(folded(title))]?.trim() ?? '';

  function inviteeOf(cells: string[]): Invitee {
    if (cells.slice(titles.length).some(Boolean)) {
      fail('malformed', `it has more cells than the header: put quotes around a cell that holds "${delimiter}"`);
    }
    function cell(title: string): string {
      const value = cellIn(cells, title) || fail('malformed', `its "${title}" is empty`);
      return FAILED_FORMULA.test(value) ? fail('malformed', `its "${title}" is ${value}, a formula's error`) : value;
    }
    const name = nameOf(cell(nameColumn));
    const pairs = attributes.map((one) => [one, attributeOf(one, cell(one))]);
    return { name, attributes: Object.fromEntries(pairs) };
  }

  const isFiller = (cells: string[]): boolean =>
    cells.every((cell) => cell.trim() === '') || cells.map(folded).join() === titles.join();
  /** Each row under the header, with `undefined` for a total. `check` may refuse an invitee. */
  async function* entries(check?: (invitee: Invitee, row: number) => void) {
    function entryOf([cells, row]: Row, isLast: boolean): [Invitee | undefined, number] {
      try {
        const invitee = isTotal(cells, cellIn(cells, nameColumn), isLast) ? undefined : inviteeOf(cells);
        if (invitee) check?.(invitee, row);
        return [invitee, row];
      } catch (error) {
        throw located(`row ${row}`, error);
      }
    }
    let held: Row | undefined;
    for await (const [cells, row] of rowsOf(text, delimiter)) {
      if (row <= at + 1 || isFiller(cells)) continue;
      if (held) yield entryOf(held, false);
      held = [cells, row];
    }
    if (held) yield entryOf(held, true);
  }

  const [names, valueRows, totals] = [new Repeats(), attributes.map(firstRows), [] as number[]];
  function note({ name, attributes: values }: Invitee, row: number): void {
    names.add(name);
    for (const [i, one] of attributes.entries()) valueRows[i](values[one], row);
  }
  for await (const [invitee, row] of entries(note)) if (!invitee) totals.push(row);
  if (names.count === 0) fail('malformed', 'it has no row under its header');
  const refuseRepeat = names.refuser();
  if (refuseRepeat) for await (const _ of entries(({ name }, row) => refuseRepeat(name, row)));

  async function* invitees(): AsyncGenerator<Invitee> {
    for await (const [invitee] of entries()) if (invitee) yield invitee;
  }
  return { invitees, count: names.count, totals };
}

/** Runs work on a table with a header, once every row is checked. Other columns are ignored. */
export const withTable = <T>(
  path: string,
  nameColumn: string,
  attributes: string[],
  work: (table: Table) => Promise<T>,
): Promise<T> =>
  withText(path, async (text) => work(await within(labelOf(path), () => tableIn(text, nameColumn, attributes))));

/** A name a line. A spreadsheet puts quotes around one that holds a comma. */
export const readNames = (path: string): Promise<string[]> =>
  withText(path, (text) =>
    within(labelOf(path), async () => {
      const names: string[] = [];
      for await (const [[name]] of rowsOf(text, '\0')) if (name.trim()) names.push(name.trim());
      return names.length > 0 ? names : fail('malformed', 'it holds no name');
    }),
  );
