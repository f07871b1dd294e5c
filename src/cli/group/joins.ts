// Most schemes revoke and open a member only by their records, and the member's key signs without those. So the command
// keeps a copy outside the books, encrypted as it is there. If the file exists, it has every member whom the command admitted.
import { existsSync } from 'node:fs';
import { type AnyGroupScheme, CATALOGUE, type GroupSchemeName } from '../../catalogue.js';
import { toHex } from '../../core/bytes.js';
import { fieldsOf } from '../../formats/wire.js';
import { IssuerKey } from '../../protocols/group/formats.js';
import type { Store } from '../../stores/store.js';
import { logLines } from '../files/lines.js';
import { readRecords, recordFields, recordLines } from '../files/records.js';
import { appendLog, streamFile } from '../files/write.js';
import { isMembership } from '../membership.js';

/** The lasting records of a join, in the order in which it writes them. */
const KINDS = ['choice', 'member', 'registry/entry', 'seat'];
const OF_JOIN = new RegExp(`^\\w+/(${KINDS.join('|')})/`);
/** Writes that are made together share a commit. */
const AT_ONCE = 256;

export const refreshes = ({ name }: AnyGroupScheme): boolean =>
  CATALOGUE[name as GroupSchemeName].revokes.includes('refresh');

/** A rotation or a refresh shuts out whoever the books lack. */
export const needsJoinLog = (scheme: AnyGroupScheme): boolean => !isMembership(scheme) && !refreshes(scheme);

/** Makes the log from books that are current, unless it is there. */
export async function beginJoinLog(path: string, store: Store, issuerKey: Uint8Array): Promise<void> {
  if (existsSync(path)) return;
  const books = toHex(IssuerKey.decode(fieldsOf(issuerKey, 'issuer-key')).books);
  const copied = new Set<string>();
  async function* uncopied(): ReturnType<Store['list']> {
    for (const kind of KINDS) {
      for await (const record of store.list(`${books}/${kind}/`)) {
        if (!copied.has(record[0])) yield record;
        copied.add(record[0]);
      }
    }
  }
  await streamFile(path, recordLines(uncopied()));
  // That may have replaced a log which another process made meanwhile, and in which it logged a join.
  for await (const record of uncopied()) await appendLog(path, recordFields(record));
}

/** The store for one join. It logs what it reads too, since the join may repeat one that was cut off before its log. */
export function loggingJoins(path: string, store: Store): Store {
  const logged = new Set<string>();
  async function get(key: string): Promise<Uint8Array | undefined> {
    const value = await store.get(key);
    if (!value || !OF_JOIN.test(key) || logged.has(key)) return value;
    // A name's seat is found only by way of its earlier ones.
    const [, row, number] = /^(.*\/seat\/.*\/)([1-9]\d*)$/.exec(key) ?? [];
    if (row) await get(`${row}${Number(number) - 1}`);
    await appendLog(path, recordFields([key, value]));
    logged.add(key);
    return value;
  }
  return {
    ...store,
    get,
    async add(key, ...rest) {
      const added = await store.add(key, ...rest);
      if (OF_JOIN.test(key)) await get(key);
      return added;
    },
  };
}

/** Adds what the books lack, and gives the number of members in that. */
export async function putBackJoins(path: string, store: Store): Promise<number> {
  const batch: [string, Uint8Array][] = [];
  let members = 0;
  async function flush(): Promise<void> {
    const added = await Promise.all(batch.map((record) => store.add(...record)));
    members += batch.splice(0).filter(([key], i) => added[i] && key.includes('/member/')).length;
  }
  for await (const record of readRecords(path, logLines)) if (batch.push(record) === AT_ONCE) await flush();
  await flush();
  return members;
}
