// The issuer's side of revocation: from a caller's target to one revision of the log.
import { toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import { LIMITS } from '../../../core/input.js';
import { Pacer, steadyNow } from '../../../core/task.js';
import type { RevocationMethod } from '../api.js';
import { type Books, blankSeat, isBlank, type Standing } from '../books/books.js';
import type { Revision } from '../books/revision.js';
import { type Closing, expectInTime, isLogged } from '../checkpoint.js';
import { nextEpoch, refile } from './refresh.js';
import type { Target } from './target.js';

type Planned = Promise<Partial<Revision>>;

/** A revocation claims the right of way when it has lost this often, or has lost this much work. */
const PATIENCE = { losses: 3, ms: 100 };

/** Whether these members or the checkpoint call for a revision. It refuses one that would take the checkpoint too late. */
function isDue(books: Books, members: Uint8Array[], closing: Closing): boolean {
  if (members.length === 0 && (closing.checkpoint.length === 0 || isLogged(books, closing))) return false;
  expectInTime(books, closing, 'nobody was revoked');
  return true;
}

/** Shuts out members who are not revoked yet. A checkpoint ends the epoch even if there are none. */
async function shutOut(books: Books, members: Uint8Array[], method: RevocationMethod, closing: Closing): Planned {
  if (!isDue(books, members, closing)) return {};
  if (method === 'refresh') return { members, steps: [nextEpoch(books)] };
  const { list, update } = books.protocol.scheme.revocation;
  const group = books.group(books.log.history.epoch);
  const pacer = new Pacer();
  const records: Uint8Array[] = [];
  for (const identity of members) {
    records.push((await books.admitted(identity)).record);
    await pacer.breathe();
  }
  if (method === 'update' && update)
    return { members, steps: await update.revoke(books.key.secret, group, records, pacer, closing.checkpoint) };
  return { members, tokens: records.flatMap((record) => list?.ofRecord?.(group, record) ?? []) };
}

/** The rows of these names, each once. `outcome` ends the error that lists those who were never invited. */
export async function seatsOf(books: Books, names: Iterable<string>, outcome: string): Promise<Standing[]> {
  const [found, unknown, pacer] = [new Map<string, Standing>(), [] as string[], new Pacer()];
  for (const name of names) {
    const rows = await books.rowsOf(name);
    if (rows.length === 0) unknown.push(JSON.stringify(name));
    for (const standing of rows) found.set(standing.row, standing);
    await pacer.breathe();
  }
  if (unknown.length > 0) {
    fail('unknown-member', `${unknown.join(', ')} ${unknown.length > 1 ? 'were' : 'was'} never invited, so ${outcome}`);
  }
  return [...found.values()];
}

async function byName(books: Books, { names, method, ban }: Target & { kind: 'names' }, closing: Closing): Planned {
  const { history } = books.log;
  const rows = await seatsOf(books, names, 'nobody was revoked');
  const members = rows.flatMap(({ seat }) => seat?.identity ?? []);
  if (method === 'list') expectRoom(history.tokens, members, LIMITS.listEntries, 'revocation list');
  isDue(books, members, closing);
  // Every name is known and fits, and a checkpoint is in time, so writing may begin.
  const pacer = new Pacer();
  for (const { row, place, seat } of rows) {
    if (ban) await books.bans.set(row, true);
    // An applicant who takes the seat first is revoked too.
    const late = !seat && (await books.offers.get(place)) && (await books.seats.settle(place, blankSeat(row)));
    if (late && !isBlank(late) && !history.has(late.identity)) members.push(late.identity);
    await pacer.breathe();
  }
  return shutOut(books, members, method, closing);
}

async function byLeakedKey(books: Books, { member }: Target & { kind: 'leakedKey' }, closing: Closing): Planned {
  const { protocol, log } = books;
  const { leaked, list } = protocol.scheme.revocation;
  const identity = protocol.holderOf(member);
  if (!log.history.had(member.view, 'leaked key'))
    fail('wrong-group', 'the leaked key is for an epoch that this group never had');
  const members = log.history.has(identity) ? [] : [identity];
  if (leaked === 'list' && list) {
    const token = list.ofKey(member.group, member.key);
    return log.history.has(token) ? {} : { members, tokens: [token] };
  }
  if (!(await books.members.get(toHex(identity)))) fail('unknown-member', 'the leaked key is not in the books');
  return shutOut(books, members, leaked, closing);
}

/** Works out what to append to the log as it stands. It runs again if another revision comes first. */
async function plan(books: Books, target: Target, closing: Closing): Planned {
  if (target.kind === 'names') return byName(books, target, closing);
  if (target.kind === 'leakedKey') return byLeakedKey(books, target, closing);
  if (target.kind === 'signature') {
    const entry = target.entryIn(books.group(target.epoch, 'signature'));
    return { signatures: books.log.history.has(entry) ? [] : [entry] };
  }
  // In a new epoch, only members whom the books know get credentials.
  await refile(books, []);
  await books.cancelInvitations();
  return { steps: [nextEpoch(books)] };
}

function expectRoom(held: { length: number }, added: unknown[], limit: number, what: string): void {
  if (held.length + added.length > limit)
    fail('too-large', `the ${what} is limited to ${limit} entries: start a new group`);
}

export async function revoke(books: Books, target: Target, closing: Closing): Promise<void> {
  const turn = books.turn();
  try {
    for (let losses = 1; ; losses++) {
      const [{ history }, start] = [books.log, steadyNow()];
      const base = history.revision;
      books.generation?.expectCurrent();
      await books.expectRestored();
      const revision = { members: [], tokens: [], signatures: [], steps: [], ...(await plan(books, target, closing)) };
      const tookMs = steadyNow() - start;
      if (Object.values(revision).every((added) => added.length === 0)) return;
      expectRoom(history.tokens, revision.tokens, LIMITS.listEntries, 'revocation list');
      expectRoom(history.signatures, revision.signatures, LIMITS.signatureEntries, 'signature list');
      await books.signpost();
      await turn.giveWay();
      if (await books.log.append(base, revision)) return;
      if (losses >= PATIENCE.losses || tookMs >= PATIENCE.ms) await turn.claim(tookMs);
      await books.log.catchUp();
    }
  } finally {
    await turn.end();
  }
}
