// An invitation is the nonce of a join. Ours are 32 characters of ASCII, since xaptum/ecdaa's commands take one as text.
// For an attested TPM the nonce is encrypted, in a value with a header.
import { toBase64 } from '../../core/base64.js';
import { type Bytes, utf8 } from '../../core/bytes.js';
import { fixed, struct, type ValueOf } from '../../core/codec.js';
import { attempt, fail } from '../../core/errors.js';
import { dataCopy, LIMITS } from '../../core/input.js';
import { hexIn } from '../../formats/headerless.js';
import { pastedOf, refuseText, textOf } from '../../formats/pasted.js';
import { hasHeader } from './member-key.js';
import { POINT_SIZE, type Setting, WORD } from './setting.js';

/** The issuer's half of the key agreement, and the nonce behind its length: encrypted, and authenticated by `mac`. */
export const Sealed = /* @__PURE__ */ struct({ U: fixed(POINT_SIZE), mac: fixed(WORD), box: fixed(2 + WORD) });
export type Sealed = ValueOf<typeof Sealed>;

const OURS = /^[\s"'“”‘’]*(veilsig-[\w-]{24})[\s"'“”‘’]*$/;

export const newNonce = ({ randomBytes }: Setting): Bytes => utf8(toBase64(randomBytes(18), 'veilsig-'));

/** One of our nonces as people paste and save it. */
function ownIn(pasted: string | Uint8Array | undefined): Bytes | undefined {
  const found = pasted && OURS.exec(textOf(pasted));
  return found ? utf8(found[1]) : undefined;
}

/** Bytes that do not spell one of our nonces are another issuer's as they stand, even if they look like hex. */
export function invitationOf(setting: Setting, value: unknown): Bytes | Sealed {
  const pasted = pastedOf(value, 'invitation');
  if (hasHeader(pasted)) return Sealed.decode(setting.wire.readKey('invitation', pasted));
  const given = dataCopy(pasted, 'the invitation', LIMITS.scopeBytes);
  const decoded = attempt(() => hexIn(pasted, 'invitation'));
  const reason = "is not what invite gave, nor hex: copy it whole, or pass another issuer's nonce as bytes";
  const nonce =
    ownIn(pasted) ??
    ownIn(decoded) ??
    (typeof pasted === 'string' ? (decoded ?? refuseText(pasted, 'invitation', reason)) : given);
  return nonce.length > 0 ? nonce : fail('malformed', 'the invitation is empty');
}
