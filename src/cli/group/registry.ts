// The export of a group's registry: what openers and trustees read in place of the issuer's store.
import { statSync } from 'node:fs';
import { fail } from '../../core/errors.js';
import type { ReadableStore } from '../../stores/store.js';
import { readRecords, recordLines } from '../files/records.js';
import { type AnyIssuer, expectGroup } from './folder.js';
import { openStore } from './stores.js';

export const exportRegistry = (issuer: AnyIssuer): AsyncIterable<string> => recordLines(issuer.registry());

const isMember = (key: string): boolean => key.includes('/entry/');

/** An opening reads all revisions and few members, so only the former are held in memory. */
async function exportedStore(path: string): Promise<ReadableStore> {
  if (path === '-') fail('invalid-argument', 'the registry must be a file, since it is read more than once');
  async function* list(prefix: string): AsyncGenerator<[string, Uint8Array]> {
    for await (const record of readRecords(path)) if (record[0].startsWith(prefix)) yield record;
  }
  const held = new Map<string, Uint8Array>();
  for await (const [key, value] of list('')) if (!isMember(key)) held.set(key, value);
  if (held.size === 0) fail('malformed', `${path} holds no registry: export it again with veilsig registry`);
  return {
    list,
    async get(sought) {
      if (isMember(sought)) for await (const [key, value] of list(sought)) if (key === sought) return value;
      return held.get(sought);
    },
  };
}

/** Runs work on an export, or on the store of a group's folder. */
export async function withRegistry<T>(path: string, work: (store: ReadableStore) => Promise<T>): Promise<T> {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return work(await exportedStore(path));
  expectGroup(path);
  const { store, close } = await openStore(path);
  return work(store).finally(close);
}
