// What a member keeps. The format has no file for that, so these values have a header (docs/format.md).
import type { Bytes } from '../../core/bytes.js';
import { blob, expectLength, fixed, rest, struct, u32, type ValueOf } from '../../core/codec.js';
import { attempt, fail, naming } from '../../core/errors.js';
import { viewOf } from '../../core/input.js';
import { decodeHeader, hasChecksum } from '../../formats/header.js';
import { headerlessBytes } from '../../formats/headerless.js';
import { inspect } from '../../formats/inspect.js';
import { pastedBytes } from '../../formats/text.js';
import { CREDENTIAL_SIZE } from './credential.js';
import { BARE_SIZE } from './keys.js';
import { POINT_SIZE, type Setting, WORD } from './setting.js';

/** Of `secret`, which is f, and the `template` from which a TPM makes f, one is empty. Group keys have no `revision`: it is 0. */
const Held = /* @__PURE__ */ struct({
  revision: u32,
  bare: fixed(BARE_SIZE),
  Q: fixed(POINT_SIZE),
  secret: blob,
  template: blob,
  credential: rest,
});
export type Held = Omit<ValueOf<typeof Held>, 'revision'>;

/** After `prepareJoin`, `requestJoin` and `finishJoin`. Only the last has a credential. */
type Stage = 'pending-enrolment' | 'pending-join' | 'member-key';

const LONGEST_TEMPLATE = 256;
/** An f in hex, behind 0x. Every value with a header is longer. */
const LONGEST_BARE = 66;

export const writeHeld = ({ wire }: Setting, stage: Stage, held: Held): Bytes =>
  wire.write(stage, Held.encode({ ...held, revision: 0 }));

export function readHeld({ wire }: Setting, stage: Stage, value: unknown): Held {
  const held = Held.decode(wire.readKey(stage, value));
  const { revision, secret, template, credential } = held;
  const hasKey = secret.length > 0 ? secret.length === WORD && template.length === 0 : template.length > 0;
  const fits =
    template.length <= LONGEST_TEMPLATE && credential.length === (stage === 'member-key' ? CREDENTIAL_SIZE : 0);
  return revision === 0 && hasKey && fits
    ? held
    : fail('malformed', `the fields are not those of a ${stage} of tpm-daa`);
}

export const secretOf = ({ secret }: Held, advice: string): Uint8Array =>
  secret.length > 0 ? secret : fail('invalid-argument', `this member's key is in a TPM: ${advice}`);

/** Whether a value is not one of the format's own: it has this scheme's header, or another with a good checksum. */
export function hasHeader(value: unknown): boolean {
  const pasted = typeof value === 'string' ? value : viewOf(value);
  if (!pasted || pasted.length <= LONGEST_BARE) return false;
  const header = attempt(() => decodeHeader(pastedBytes(pasted, 'value')));
  if (!header || header.scheme === 'tpm-daa') return header !== undefined;
  return hasChecksum(header.kind) && attempt(() => inspect(pasted)) !== undefined;
}

/** A caller's f, as a copy. */
export function bareSecretOf({ Fr }: Setting, value: unknown, what: string): Bytes {
  const bytes = headerlessBytes(value, what);
  expectLength(bytes, WORD, `the ${what}`);
  naming(what, () => Fr.decode(bytes));
  return bytes;
}

/** The f of a leaked key, which is f itself or a software member's key. */
export const leakedSecretOf = (setting: Setting, value: unknown): Uint8Array =>
  hasHeader(value)
    ? secretOf(readHeld(setting, 'member-key', value), 'it has not leaked, so revoke the member by name')
    : bareSecretOf(setting, value, 'leaked key');
