// A store's records as JSON Lines.
import { fail } from '../../core/errors.js';
import { jsonLines, type logLines } from './lines.js';

type StoreRecord = [key: string, value: Uint8Array];

export const recordFields = ([key, value]: StoreRecord): object => ({
  key,
  value: Buffer.from(value).toString('base64'),
});

export async function* recordLines(records: AsyncIterable<StoreRecord>): AsyncGenerator<string> {
  for await (const record of records) yield `${JSON.stringify(recordFields(record))}\n`;
}

export const readRecords = (path: string, linesIn?: typeof logLines): AsyncIterable<StoreRecord> =>
  jsonLines<StoreRecord>(
    path,
    ({ key, value }) =>
      typeof key === 'string' && typeof value === 'string'
        ? [key, Buffer.from(value, 'base64')]
        : fail('malformed', 'it is not a record that veilsig wrote'),
    linesIn,
  );
