// Whom the command revoked, banned and pardoned. It is outside the books, for when they are restored.
import { existsSync } from 'node:fs';
import { jsonLines, logLines } from '../files/lines.js';
import { appendLog } from '../files/write.js';
import type { GroupFolder } from './folder.js';

export interface Entry {
  action: 'revoke' | 'ban' | 'pardon';
  names: string[];
  /** The revision that it made, if any. */
  revision?: number;
}

export const record = (group: GroupFolder, entry: Entry): Promise<void> => appendLog(group.path('journal'), entry);

/** Oldest first. */
export async function entriesOf(group: GroupFolder): Promise<Entry[]> {
  const [path, entries] = [group.path('journal'), [] as Entry[]];
  if (existsSync(path))
    for await (const entry of jsonLines(path, (fields) => fields as unknown as Entry, logLines)) entries.push(entry);
  return entries;
}

/** The names whose ban no pardon has lifted. */
export function bannedIn(entries: Entry[]): Set<string> {
  const banned = new Set<string>();
  for (const { action, names } of entries) {
    for (const name of action === 'revoke' ? [] : names) banned[action === 'ban' ? 'add' : 'delete'](name.normalize());
  }
  return banned;
}
