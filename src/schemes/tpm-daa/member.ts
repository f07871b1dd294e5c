// A member's calls other than signing. Only `prepareJoin` and `requestJoin` need the TPM.
import { type Bytes, EMPTY, equalBytes } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { choiceOf } from '../../core/input.js';
import { optionsOf } from '../../core/known.js';
import { headerlessBytes } from '../../formats/headerless.js';
import type { TpmDaa, TpmJoinOptions, TpmKeyOptions } from './api.js';
import { CREDENTIAL_SIZE, credentialIn, expectCertified, provenFor } from './credential.js';
import { invitationOf } from './invitation.js';
import type { Group } from './keys.js';
import { bareSecretOf, type Held, readHeld, secretOf, writeHeld } from './member-key.js';
import { requestLayout, respond } from './proof.js';
import { H, WORD } from './setting.js';
import type { Tools } from './tools.js';
import { activate, endorsementKeyOf } from './tpm/attest.js';
import { TPM_OPTIONS, Tpm } from './tpm/connection.js';
import { TpmKey } from './tpm/key.js';
import { daaTemplate, isRestricted } from './tpm/templates.js';

const KEY_OPTIONS = [...TPM_OPTIONS, 'restricted'];
const JOIN_OPTIONS = [...KEY_OPTIONS, 'prepared'];

/** A key's password does not enter f, so the template holds a secret. That also gives each join its own f. */
function newTemplate({ setting }: Tools, { bare }: Group, { restricted }: Partial<TpmKeyOptions>): Bytes {
  return daaTemplate(H([bare, setting.randomBytes(WORD)]), choiceOf(restricted, [false, true], 'restricted'));
}

function expectSameGroup({ keys }: Tools, group: Group, held: Held, what: string): void {
  if (equalBytes(group.gid0, keys.groupOf(held.bare).gid0)) return;
  fail('wrong-group', `this group key is for another group than this ${what}`);
}

export async function prepareJoin(
  tools: Tools,
  groupKey: unknown,
  given: TpmKeyOptions,
): ReturnType<TpmDaa['prepareJoin']> {
  const options = optionsOf(given, KEY_OPTIONS);
  const [tpm, group] = [new Tpm(options), tools.keys.group(groupKey, 'member')];
  const template = newTemplate(tools, group, options);
  const { Q, area } = await TpmKey.create(tools.setting, tpm, template);
  const held = { bare: group.bare, Q, secret: EMPTY, template, credential: EMPTY };
  return {
    tpmKey: area.slice(),
    endorsementKey: await endorsementKeyOf(tpm),
    prepared: writeHeld(tools.setting, 'pending-enrolment', held),
  };
}

function softwareRequest({ setting }: Tools, { bare }: Group, message: Uint8Array) {
  const { Fr, G1, Point } = setting;
  const [f, r] = setting.scalars(2);
  const [S, W, E] = [G1.base, G1.mul(G1.base, f), G1.mul(G1.base, r)].map((point) => Point.encode(point));
  const proof = respond(setting, { S, W, scope: undefined, message }, { E }, r, f);
  return { proof, held: { bare, Q: W, secret: Fr.encode(f), template: EMPTY, credential: EMPTY } };
}

async function tpmRequest(
  tools: Tools,
  group: Group,
  invited: ReturnType<typeof invitationOf>,
  options: TpmJoinOptions,
) {
  const { setting } = tools;
  const tpm = new Tpm(options);
  const prepared =
    options.prepared === undefined ? undefined : readHeld(setting, 'pending-enrolment', options.prepared);
  if (prepared) expectSameGroup(tools, group, prepared, 'prepared join');
  const template = prepared?.template ?? newTemplate(tools, group, options);
  if (options.restricted !== undefined && options.restricted !== isRestricted(template))
    fail('invalid-argument', 'prepareJoin has made this key with another value of restricted: pass it there');
  const key = await TpmKey.create(setting, tpm, template, prepared?.Q);
  const message = 'box' in invited ? await activate(tpm, key, invited) : invited;
  const proof = await key.prove({ S: setting.Point.encode(setting.G1.base), W: key.Q, scope: undefined, message });
  return { proof, held: { bare: group.bare, Q: key.Q, secret: EMPTY, template, credential: EMPTY } };
}

export async function requestJoin(tools: Tools, groupKey: unknown, invitation: unknown, given?: TpmJoinOptions) {
  const { setting, keys } = tools;
  const options = optionsOf(given, JOIN_OPTIONS);
  const [group, invited] = [keys.group(groupKey, 'member'), invitationOf(setting, invitation)];
  if ('box' in invited && options.prepared === undefined) {
    fail('invalid-argument', 'this invitation is for an attested TPM: pass { send, prepared }, from prepareJoin');
  }
  // Any option of a TPM asks for one, so that a missing `send` gives an error and not a key in software.
  const inTpm = 'box' in invited || JOIN_OPTIONS.some((name) => options[name as 'send'] !== undefined);
  const { proof, held } = inTpm
    ? await tpmRequest(tools, group, invited, options)
    : softwareRequest(tools, group, invited);
  return {
    request: requestLayout(setting).encode({ ...proof, Q: setting.Point.decode(held.Q) }),
    pending: writeHeld(setting, 'pending-join', held),
  };
}

/** The member key with the credential of a response. */
function certified({ setting }: Tools, held: Held, group: Group, response: Uint8Array, advice: string): Bytes {
  expectCertified(setting, group, provenFor(setting, setting.Point.decode(held.Q), response), advice);
  const credential = response.subarray(0, CREDENTIAL_SIZE);
  return writeHeld(setting, 'member-key', { ...held, bare: group.bare, credential });
}

export function finishJoin(tools: Tools, pending: unknown, response: unknown, given?: { groupKey?: unknown }): Bytes {
  const { setting, keys } = tools;
  const { groupKey } = optionsOf(given, ['groupKey']);
  const held = readHeld(setting, 'pending-join', pending);
  const group = groupKey === undefined ? keys.groupOf(held.bare) : keys.group(groupKey, 'member');
  expectSameGroup(tools, group, held, 'pending join');
  const advice = 'if the issuer has revoked since the key was fetched, pass the current one as { groupKey }';
  return certified(tools, held, group, headerlessBytes(response, 'response'), advice);
}

export function updateKey(tools: Tools, memberKey: unknown, groupKey: unknown, refresh: unknown): Bytes {
  const [held, group] = [readHeld(tools.setting, 'member-key', memberKey), tools.keys.group(groupKey, 'member')];
  const response = refresh === undefined ? undefined : headerlessBytes(refresh, 'refresh');
  expectSameGroup(tools, group, held, 'member key');
  if (equalBytes(group.bare, held.bare)) return writeHeld(tools.setting, 'member-key', held);
  if (!response) fail('stale-key', 'this group key needs a new credential: pass the result of issuer.refresh(name)');
  return certified(tools, held, group, response, 'fetch the group key and the refresh again');
}

/** With f at hand, D = f·B needs no proof. */
export function importKey({ setting, keys }: Tools, groupKey: unknown, secretKey: unknown, given: unknown): Bytes {
  const { Fr, G1, Point } = setting;
  const [group, secret] = [keys.group(groupKey, 'member'), bareSecretOf(setting, secretKey, 'secret key')];
  const [f, bytes] = [Fr.decode(secret), headerlessBytes(given, 'credential')];
  const Q = G1.mul(G1.base, f);
  const points = bytes.length === CREDENTIAL_SIZE ? credentialIn(setting, bytes) : provenFor(setting, Q, bytes);
  if (!G1.equals(G1.mul(points.B, f), points.D)) fail('invalid-proof', 'the credential is for another secret key');
  expectCertified(setting, group, points, 'it is of another group or revision');
  const credential = bytes.subarray(0, CREDENTIAL_SIZE);
  return writeHeld(setting, 'member-key', {
    bare: group.bare,
    Q: Point.encode(Q),
    secret,
    template: EMPTY,
    credential,
  });
}

export function exportKey({ setting }: Tools, memberKey: unknown): ReturnType<TpmDaa['exportKey']> {
  const held = readHeld(setting, 'member-key', memberKey);
  return { secretKey: secretOf(held, 'it cannot be exported').slice(), credential: held.credential.slice() };
}
