import { existsSync } from 'node:fs';
import { access, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import { fail } from '../../core/errors.js';
import { decodeHeader } from '../../formats/header.js';
import { define } from '../define.js';
import { hasCode, within } from '../errors.js';
import { readValue, readValues } from '../files/read.js';
import { expectNew, fillFile } from '../files/write.js';
import { type AnyIssuer, expectGroup, type GroupFolder, revisionOf, withGroup } from '../group/folder.js';
import { needsJoinLog, putBackJoins, refreshes } from '../group/joins.js';
import { bannedIn, type Entry, entriesOf, record } from '../group/journal.js';
import { FILES } from '../group/layout.js';
import { serverBackup, serverRestore } from '../group/server-tools.js';
import { backUpMessages, copyBooks, restoreMessages } from '../group/snapshots.js';
import { openSqlite, sqliteParts } from '../group/sqlite.js';
import { openStore, serverOf, usesServer } from '../group/stores.js';
import { factsOf, isMembership } from '../membership.js';
import { type Output, print } from '../output.js';
import { counted, note } from '../terminal.js';
import { readNames } from './revoke.js';
import { prepareRotation, type RotationOptions, withRotation } from './rotate.js';

interface Options extends Output, RotationOptions {
  revoked?: string;
  nobodyJoined?: boolean;
}

async function expectFile(dir: string, advice: (url: string) => string): Promise<void> {
  expectGroup(dir);
  if (usesServer(dir)) fail('invalid-argument', `the books of ${dir} are on a server: ${advice(await serverOf(dir))}`);
}

async function backup(dir: string, file: string, options: Output): Promise<void> {
  await expectFile(dir, (url) => `run ${serverBackup(url, file)}`);
  await expectNew(file);
  await withGroup(dir, async (group) => {
    await group.expectCurrent();
    const hasMessages = isMembership(group.scheme);
    if (hasMessages) await (await openStore(dir, 'messages')).close(); // says what to do if they are missing
    await fillFile(file, async (partial) => {
      // Messages go first, so that the books have the signer and the epoch of each.
      if (hasMessages) await backUpMessages(group.path('messages'), partial);
      await copyBooks(group.path('books'), partial);
    });
  });
  note(
    `Copied the books and any messages to ${file}. It holds none of the keys in ${dir}, without which it is useless: save those too.`,
  );
  await print(options, { file });
}

/** A refresh does not say whom it revoked. The journal does, if the command made every revision that was lost. */
async function lostNames(group: GroupFolder, entries: Entry[]): Promise<string[] | undefined> {
  const [from, to] = [await group.issuer.revision(), revisionOf(await group.published())];
  const lost = entries.filter(({ revision = 0 }) => revision > from && revision <= to);
  if (new Set(lost.map(({ revision }) => revision)).size < to - from) return undefined;
  const [named, names] = [new Set(lost.flatMap(({ names }) => names.map((name) => name.normalize()))), [] as string[]];
  for await (const { name, revoked } of group.issuer.members()) {
    if (!revoked && named.has(name.normalize())) names.push(name);
  }
  return names;
}

/** The last group key of each generation, oldest first, as far as the folder has them. */
async function publishedKeys(group: GroupFolder): Promise<Uint8Array[]> {
  const published = await group.published();
  const ended = Array.from({ length: (await factsOf(published)).generation }, (_, i) => group.generationPath(i));
  return [...(await readValues(ended.filter(existsSync), 'group-key')), published];
}

/** Revokes those of the names that the books know, in few calls, and gives the others. */
async function revokeKnown(issuer: AnyIssuer, names: string[], ban: boolean): Promise<string[]> {
  try {
    if (names.length > 0) await issuer.revoke({ names, ban });
    return [];
  } catch (error) {
    if (!hasCode(error, 'unknown-member', 'too-large')) throw error;
    if (names.length === 1) return hasCode(error, 'unknown-member') ? names : Promise.reject(error);
    const half = names.length >> 1;
    return [
      ...(await revokeKnown(issuer, names.slice(0, half), ban)),
      ...(await revokeKnown(issuer, names.slice(half), ban)),
    ];
  }
}

/** Does again what no group key shows: bans, and the cancelling of a revoked name's invitations. */
async function replay(group: GroupFolder, entries: Entry[]): Promise<void> {
  const { issuer } = group;
  const gone = new Set(
    entries.flatMap(({ action, names }) => (action === 'revoke' ? names : [])).map((name) => name.normalize()),
  );
  for await (const { name, revoked } of issuer.members()) if (!revoked) gone.delete(name.normalize());
  await revokeKnown(issuer, [...gone], false);

  // Only a name that was invited can be banned, and the ban cancels the invitation.
  const unknown = await revokeKnown(issuer, [...bannedIn(entries)], true);
  const { attributes } = await factsOf(await group.published());
  const blank = attributes.length > 0 && { attributes: Object.fromEntries(attributes.map((name) => [name, ''])) };
  for (const name of unknown) await issuer.invite(name, { ttlMs: 1, ...blank });
  await revokeKnown(issuer, unknown, true);
}

/** What shuts out the members whom the books lost, if the scheme can. */
async function prepareShutOut(group: GroupFolder, options: Options): Promise<(() => Promise<void>) | undefined> {
  if (isMembership(group.scheme) || options.root || options.archive) return prepareRotation(group, options);
  if (!refreshes(group.scheme)) return undefined;
  return async () => {
    const revision = revisionOf(await group.issuer.revoke({ lost: true }));
    await record(group, { action: 'revoke', names: [], revision });
  };
}

/** Gives how many members the books had lost. They come before the revisions, which may revoke them. */
async function takeMembers(group: GroupFolder, options: Options): Promise<number> {
  const path = group.path('joins');
  await group.issuer.revision(); // refuses another group's books
  if (existsSync(path)) return putBackJoins(path, group.store);
  if (options.nobodyJoined) return 0;
  const risk = `whoever joined after the backup would sign unknown, since ${group.scheme.name} cannot shut them out`;
  const advice = 'put that file back, pass --nobody-joined if that is so, or start a new group';
  return fail('unavailable', `${path} is missing, so ${risk}: ${advice}`);
}

/** The mark comes last, so other commands go on refusing the books until all is done. */
async function recover(group: GroupFolder, options: Options, onRestored?: () => void): Promise<void> {
  const shutOut = options.nobodyJoined ? undefined : await prepareShutOut(group, options);
  const putBack = needsJoinLog(group.scheme) ? await takeMembers(group, options) : 0;
  const entries = await entriesOf(group);
  const given = options.revoked === undefined ? undefined : await readNames(options.revoked);
  const names = given ?? (refreshes(group.scheme) ? await lostNames(group, entries) : undefined);
  for (const key of await publishedKeys(group)) {
    // It refuses for want of names only where a lost revision does not say whom it revoked.
    await group.issuer.restore(key).catch((error) => {
      if (!names || !hasCode(error, 'invalid-argument')) throw error;
      return group.issuer.restore(key, { names });
    });
  }
  // With nothing left to take back, this refuses any name that is still a member.
  if (given) await group.issuer.restore(await group.published(), { names: given });
  onRestored?.();
  await replay(group, entries);
  // If the books are ahead of the key that the checkpoint was made for, a second run must find theirs.
  if (options.archive) await group.publish();
  await shutOut?.();
  const revision = revisionOf(await group.publish());
  await group.mark();

  note(`The books have every published revocation, and ${group.path('groupKey')} is at revision ${revision}.`);
  if (shutOut) {
    note('Whoever joined after the backup is shut out, and open invitations are cancelled: invite them again.');
    note('The other members each need a refresh.');
    if (isMembership(group.scheme)) note('Any other copy of issuer.key is out of date: save the new one.');
  }
  if (putBack > 0) note(`Put back ${counted(putBack, 'member')} who joined after the backup.`);
  await print(options, { revision, shutOut: !!shutOut, putBack });
}

/** SQLite would apply a journal that is left to any new file of that name. */
function expectGone(path: string, what: string): void {
  const left = sqliteParts(path).filter((part) => existsSync(part));
  if (left.length === 0) return;
  fail(
    'duplicate',
    `${what} may be newer than the backup: stop the service, and move ${left.join(' and ')} away first`,
  );
}

async function takeMessages(group: GroupFolder, file: string): Promise<void> {
  const [issuerKey, { store, close }] = [await readValue(group.path('issuerKey')), await openSqlite(file)];
  // The backup's books say whose it is, whichever generation they are of.
  const asking = group.scheme.issuer(issuerKey, { store }).revision();
  await within(file, () => asking.catch((error) => hasCode(error, 'wrong-group') && Promise.reject(error))).finally(
    close,
  );
  await fillFile(group.path('messages'), (partial) => restoreMessages(file, partial));
  note(`${group.path('messages')} is from the backup. Later messages are lost, and their slots are free again.`);
}

async function restore(dir: string, file: string | undefined, options: Options): Promise<void> {
  if (file === undefined) return withGroup(dir, (group) => recover(group, options));
  await expectFile(dir, (url) => `${serverRestore(url, file)}, then run this without BACKUP`);
  const [books, messages] = [join(dir, FILES.books), join(dir, FILES.messages)];
  const { scheme } = decodeHeader(await readValue(join(dir, FILES.groupKey), 'group-key'));
  const lacksMessages = scheme === 'membership' && !existsSync(messages);
  const keepsBooks = lacksMessages && existsSync(books);
  if (lacksMessages) expectGone(messages, 'the messages');
  if (!keepsBooks) expectGone(books, 'the books');
  await within(file, () => access(file));
  if (keepsBooks) {
    return withGroup(dir, async (group) => {
      await takeMessages(group, file);
      await group.expectCurrent();
      await print(options, { revision: await group.issuer.revision(), shutOut: false, putBack: 0 });
    });
  }

  await fillFile(books, (partial) => copyBooks(file, partial));
  let restored = false;
  try {
    await withGroup(dir, async (group) => {
      if (lacksMessages) await takeMessages(group, file);
      await recover(group, options, () => {
        restored = true;
      });
    });
  } finally {
    const made = lacksMessages ? [books, messages] : [books];
    if (!restored) for (const part of made.flatMap(sqliteParts)) await rm(part, { force: true });
  }
}

export function addBackup(program: Command): void {
  define(
    program,
    'backup <DIR> <FILE>',
    'copy books.db and messages.db into one file, even while they are in use',
    'backup group monday.db',
  ).action(backup);

  const about = 'mend books that went back in time, and shut out or put back the members whom they lost';
  withRotation(define(program, 'restore <DIR> [BACKUP]', about, 'restore group monday.db', 'restore group'))
    .option('--revoked <FILE>', 'all who were revoked after the backup, a name a line, if it asks for them')
    .option('--nobody-joined', 'you know that nobody joined after the backup, so members keep their credentials')
    .action(restore);
}
