import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { AnyGroupScheme } from '../../catalogue.js';
import { fail } from '../../core/errors.js';
import { decodeHeader } from '../../formats/header.js';
import type { Membership } from '../../schemes/group/membership/api.js';
import { define, defineBare, writes } from '../define.js';
import { readValue } from '../files/read.js';
import { createValue, expectNew, expectWritable, replaceValue } from '../files/write.js';
import { revisionOf } from '../group/folder.js';
import { asMembership, isMembership } from '../membership.js';
import { type Output, print, printValue } from '../output.js';
import { schemeOf } from '../schemes.js';
import { note, withProgress } from '../terminal.js';

interface Options {
  out: string;
  request?: string;
  json?: boolean;
  opener?: string;
  recovery?: string;
}

type Move = Awaited<ReturnType<AnyGroupScheme['requestJoin']>>;

/** A new recovery key is saved only once the group key, the invitation and the opener have passed. */
async function joinMembership(
  scheme: Membership,
  groupKey: Uint8Array,
  invitation: Uint8Array,
  options: Options,
): Promise<Move> {
  const { opener, recovery, out } = options;
  if (opener === undefined) {
    fail('invalid-argument', "say who may unmask you: pass --opener with the trustees' own fingerprint, or nobody");
  }
  if (recovery === undefined || resolve(recovery) === resolve(out)) {
    fail('invalid-argument', 'pass --recovery with your recovery key, or with the name of a new file of its own');
  }
  const isNew = recovery !== '-' && !existsSync(recovery);
  const recoveryKey = isNew ? scheme.recoveryKeygen() : await readValue(recovery, 'recovery-key');
  const move = await scheme.requestJoin(groupKey, invitation, { recoveryKey, opener });
  if (isNew) {
    await createValue(recovery, recoveryKey);
    note(`Made the recovery key ${recovery}. Keep it apart from this device: it replaces a lost one.`);
  }
  return move;
}

async function join(groupPath: string, invitationPath: string, options: Options): Promise<void> {
  await expectNew(options.out);
  const groupKey = await readValue(groupPath, 'group-key');
  const invitation = await readValue(invitationPath, 'invitation');
  const scheme = await schemeOf(groupKey);
  const { opener, recovery } = options;
  const pinsOpener = opener !== undefined && (opener !== 'nobody' || scheme.opener);
  const { request, pending } = await (isMembership(scheme) || pinsOpener || recovery
    ? joinMembership(asMembership(scheme, '--opener or --recovery'), groupKey, invitation, options)
    : scheme.requestJoin(groupKey, invitation));
  await createValue(options.out, pending);
  await printValue({ json: options.json, out: options.request }, 'request', request);
}

async function finish(path: string, responsePath: string, options: Output): Promise<void> {
  await expectWritable(path);
  // At the end of a pipe that starts with `join`, the pending join exists only once the response has come.
  const response = await readValue(responsePath, 'join-response');
  const pending = await readValue(path, 'pending-join', 'member-key');
  if (decodeHeader(pending).kind === 'member-key') fail('wrong-kind', `${path} is a finished member key already`);
  const scheme = await schemeOf(pending);
  const memberKey = await scheme.finishJoin(pending, response);
  await replaceValue(path, memberKey);
  note(`Joined. ${path} is your secret member key.`);
  await print(options, { identity: scheme.identity(memberKey) });
}

async function update(path: string, groupPath: string, options: Output & { refresh?: string }): Promise<void> {
  await expectWritable(path);
  const [memberKey, groupKey] = [await readValue(path, 'member-key'), await readValue(groupPath, 'group-key')];
  const refresh = options.refresh === undefined ? undefined : await readValue(options.refresh, 'refresh');
  const scheme = await schemeOf(memberKey);
  await replaceValue(
    path,
    await withProgress('Updating', (task) => scheme.updateKey(memberKey, groupKey, refresh, task)),
  );
  note(`${path} signs under revision ${revisionOf(groupKey)}.`);
  await print(options, { revision: revisionOf(groupKey) });
}

export function addJoin(program: Command): void {
  const example = 'join group.key invitation.txt --out ada.key --opener nobody --recovery recovery.key';
  const joining = defineBare(
    program,
    'join <GROUP_KEY> <INVITATION>',
    'start to join, and print the request for the issuer',
    example,
  )
    .requiredOption('--out <MEMBER_KEY>', 'a new file, which holds the pending join until finish')
    .option('--opener <FINGERPRINT|nobody>', 'who can unmask you, as learnt apart from the issuer (membership)')
    .option('--recovery <FILE>', 'your recovery key, which is made if it is absent (membership)');
  writes(joining, '--request <FILE>', 'write the request to this file in place of standard output').action(join);

  define(
    program,
    'finish <MEMBER_KEY> <RESPONSE>',
    "turn a pending join into a member key, with the issuer's response",
    'finish ada.key response.txt',
  ).action(finish);

  define(
    program,
    'update <MEMBER_KEY> <GROUP_KEY>',
    'catch up with revocations or a rotation',
    'update ada.key group.key',
  )
    .option('--refresh <FILE>', 'from veilsig refresh, if the group key alone is not enough')
    .action(update);
}
