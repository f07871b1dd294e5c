import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import { fail } from '../../core/errors.js';
import type { Task } from '../../core/task.js';
import { toText } from '../../formats/text.js';
import { definePrinting } from '../define.js';
import { hasCode } from '../errors.js';
import { readValue } from '../files/read.js';
import type { Table } from '../files/tables.js';
import { type AnyIssuer, type GroupFolder, withGroup } from '../group/folder.js';
import { entriesOf } from '../group/journal.js';
import { asMembership, factsOf } from '../membership.js';
import { type Attributes, anotherPair, attributeOf, type Invitee, likenessOf, nameOf, wholeNumber } from '../names.js';
import { type Output, printsOnTerminal, printTable, printValue } from '../output.js';
import { counted, note, withProgress } from '../terminal.js';

const DAY_MS = 24 * 60 * 60 * 1000;
/** Writes that are made together share a commit. */
const AT_ONCE = 256;

interface Options extends Output {
  attribute?: Attributes;
  from?: string;
  nameColumn: string;
  days: number;
  newIdentity?: boolean;
}

/** Why each name that a table must not invite is passed over. An old staff list would otherwise bring leavers back. */
async function standings(group: GroupFolder): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  for (const { names } of await entriesOf(group)) for (const name of names) reasons.set(name.normalize(), 'revoked');
  for await (const { name, revoked } of group.issuer.members()) {
    if (reasons.get(name.normalize()) !== 'member') reasons.set(name.normalize(), revoked ? 'revoked' : 'member');
  }
  return reasons;
}

/** `undefined` for a name that was banned before it joined, and so is not among the members. */
async function invitationOf(
  issuer: AnyIssuer,
  { name, attributes }: Invitee,
  days: number,
): Promise<string | undefined> {
  const terms = { ttlMs: days * DAY_MS, ...(Object.keys(attributes).length > 0 && { attributes }) };
  try {
    return toText(await issuer.invite(name, terms));
  } catch (error) {
    if (hasCode(error, 'revoked')) return undefined;
    throw error;
  }
}

async function inviteAll(group: GroupFolder, { invitees, count, totals }: Table, options: Options): Promise<void> {
  const reasons = await standings(group);
  // A list that is exported again may spell a name anew, which must give no second quota and lift no ban.
  const spellings = new Map([...reasons.keys()].map((name) => [likenessOf(name), name]));
  const reasonOf = (name: string): string | undefined =>
    reasons.get(name.normalize()) ?? (spellings.has(likenessOf(name)) ? 'respelt' : undefined);
  const [revoked, respelt] = [[] as Invitee[], [] as Invitee[]];
  let [done, made, members] = [0, 0, 0];

  async function* invited(batch: Invitee[]): AsyncGenerator<{ name: string; invitation: string }> {
    const invitations = await Promise.all(batch.map((invitee) => invitationOf(group.issuer, invitee, options.days)));
    for (const [i, invitation] of invitations.entries()) {
      if (invitation) yield { name: batch[i].name, invitation };
      else revoked.push(batch[i]);
    }
    made += invitations.filter(Boolean).length;
  }

  async function* rows({ signal, onProgress }: Required<Task>): ReturnType<typeof invited> {
    const batch: Invitee[] = [];
    for await (const invitee of invitees()) {
      signal.throwIfAborted();
      // On a terminal, a row would continue the line of progress.
      if (!printsOnTerminal(options)) onProgress({ done: done++, total: count });
      const reason = reasonOf(invitee.name);
      if (reason === 'member') members++;
      else (reason === 'revoked' ? revoked : reason === 'respelt' ? respelt : batch).push(invitee);
      if (batch.length === AT_ONCE) yield* invited(batch.splice(0));
    }
    yield* invited(batch);
  }

  await group.write(() =>
    withProgress('Inviting', (task) =>
      printTable(options, ['name', 'invitation'], rows(task), ({ name, invitation }) => [name, invitation]),
    ),
  );
  note(`Made ${counted(made, 'invitation')}.`);
  if (members > 0) note(`Passed over ${counted(members, 'member')}, whose attributes stay as they are.`);
  for (const { name } of revoked)
    note(`Passed over ${JSON.stringify(name)}, who was revoked, and must be invited by name.`);
  for (const { name } of respelt) {
    const [ours, theirs] = [name, spellings.get(likenessOf(name))].map((one) => JSON.stringify(one));
    note(`Passed over ${ours}, since the books have ${theirs}. If that is someone else, invite them by name.`);
  }
  for (const row of totals) note(`Passed over row ${row}, a total. If it is a person, invite them by name.`);
}

async function inviteFrom(group: GroupFolder, path: string, options: Options): Promise<void> {
  const { withTable } = await import('../files/tables.js');
  const { attributes } = await factsOf(await group.published());
  await withTable(path, options.nameColumn, attributes, (table) => inviteAll(group, table, options));
}

async function inviteOne(group: GroupFolder, name: string, options: Options): Promise<void> {
  const { attribute: attributes, days, newIdentity } = options;
  if (attributes) asMembership(group.scheme, 'attributes');
  for (const pair of Object.entries(attributes ?? {})) attributeOf(...pair);
  const [wanted, given] = [(await factsOf(await group.published())).attributes, Object.keys(attributes ?? {})];
  if (given.length !== wanted.length || given.some((one) => !wanted.includes(one.normalize()))) {
    const advice = wanted.map((one) => `--attribute ${one}=VALUE`).join(' ') || 'no --attribute';
    fail('invalid-argument', `an invitation to this group takes ${advice}`);
  }
  const terms = { ttlMs: days * DAY_MS, newIdentity, attributes };
  const invitation = await group.write((issuer) => issuer.invite(nameOf(name), terms));
  await printValue(options, 'invitation', invitation, { name });
}

function invite(dir: string, name: string | undefined, options: Options): Promise<void> {
  const { from } = options;
  if (name !== undefined && /\.(csv|tsv|txt|xlsx?)$/i.test(name) && existsSync(name))
    fail('invalid-argument', `${name} is a file, and not a name: pass it as --from`);
  if (from !== undefined && name === undefined) return withGroup(dir, (group) => inviteFrom(group, from, options));
  if (name !== undefined && from === undefined) return withGroup(dir, (group) => inviteOne(group, name, options));
  return fail('invalid-argument', 'pass either a NAME or --from FILE');
}

async function issue(dir: string, path: string, options: Output): Promise<void> {
  const request = await readValue(path, 'join-request');
  await printValue(options, 'response', await withGroup(dir, (group) => group.issue(request)));
}

export function addInvite(program: Command): void {
  const examples = ['invite group ada --attribute dept=sales', 'invite group --from staff.csv --out invitations.csv'];
  const table = new Option('--from <FILE>', 'a CSV file with a column "name", and one for each attribute');
  definePrinting(program, 'invite <DIR> [NAME]', 'print a secret invitation, or a table of them', ...examples)
    .option('--attribute <NAME=VALUE>', "the member's value of an attribute (membership; repeatable)", anotherPair)
    .addOption(table.conflicts(['attribute', 'newIdentity']))
    .option('--name-column <TITLE>', 'the column of --from that holds the names', 'name')
    .option('--days <N>', 'how long an invitation lasts', wholeNumber, 1)
    .option('--new-identity', 'let a returning name get new tags, and so a fresh vote or quota')
    .action(invite);

  const example = 'issue group request.txt --out response.txt';
  definePrinting(
    program,
    'issue <DIR> <REQUEST>',
    'admit the sender of a join request, and print the response',
    example,
  ).action(issue);
}
