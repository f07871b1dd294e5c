// One record of the revocation log. It has a part that anyone with the group key can read, so that a verifier can follow
// the log, and a part for issuer and opener that says who was revoked.
import { type Bytes, equalBytes, join } from '../../../core/bytes.js';
import { blob, list, rest, struct, u32, type ValueOf } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import { decodeHeader } from '../../../formats/header.js';
import { sha256 } from '../../../hash/sha256.js';
import type { Suite } from '../../../proofs/suite.js';
import { type Current, HASH } from '../formats.js';
import { sealRecord, unsealRecord } from './sealed.js';

const Items = /* @__PURE__ */ list(blob);
const Steps = /* @__PURE__ */ list(/* @__PURE__ */ struct({ record: blob, state: blob }));
const Members = /* @__PURE__ */ list(HASH);

/** What a revision adds: revoked identities, list tokens, listed signatures and epochs. A `record` holds it whole. */
const Revision = /* @__PURE__ */ struct({ members: Members, tokens: Items, signatures: Items, steps: Steps });
export type Revision = ValueOf<typeof Revision>;
/** `exact` says that the group key of this revision is known. */
export type Logged = Revision & { exact: boolean };

/**
 * The new entries start at these offsets of their packed lists. `digest` is that of the resulting group key, and is empty
 * for a revision that `restore` could not tell apart from its neighbours.
 */
const Shown = /* @__PURE__ */ struct({
  tokensAt: u32,
  tokens: Items,
  signaturesAt: u32,
  signatures: Items,
  steps: Steps,
  digest: rest,
});
export type Shown = ValueOf<typeof Shown>;

const Hidden = /* @__PURE__ */ struct({ shownHash: HASH, members: Members });
const Parts = /* @__PURE__ */ struct({ shown: blob, hidden: rest });

/** The seals of the two parts. */
export interface Seals {
  readonly shown: Uint8Array;
  readonly hidden: Uint8Array;
}

export const shownSealOf = ({ Hb }: Suite, gpk: Uint8Array): Uint8Array => Hb('follow', gpk);

/** Of a group key's state and lists, or of what they are after a revision. Each is hashed as a `blob`. */
export function digestOf({ view, tokens }: Current, next?: Revision): Bytes {
  const fields = [
    [next?.steps.at(-1)?.state ?? view.state],
    [tokens].concat(next?.tokens ?? []),
    [view.signatures].concat(next?.signatures ?? []),
  ];
  const lengthOf = (parts: Uint8Array[]): Bytes => u32.encode(parts.reduce((sum, { length }) => sum + length, 0));
  return sha256(join(fields.flatMap((parts) => [lengthOf(parts), ...parts])));
}

export function writeRevision(suite: Suite, seals: Seals, key: string, part: Shown, members: Uint8Array[]): Bytes {
  const shown = sealRecord(suite, seals.shown, key, Shown.encode(part));
  const hidden = sealRecord(suite, seals.hidden, key, Hidden.encode({ shownHash: sha256(shown), members }));
  return suite.wire.write('revision', Parts.encode({ shown, hidden }));
}

const isWhole = (record: Uint8Array): boolean => decodeHeader(record).kind === 'record';

/** The part for verifiers, if the record has one. */
export function readShown({ wire }: Suite, seal: Uint8Array, key: string, record: Uint8Array): Shown | undefined {
  if (isWhole(record)) return undefined;
  return Shown.decode(unsealRecord(seal, key, Parts.decode(wire.readMessage('revision', record)).shown));
}

export function readRevision(suite: Suite, seals: Seals, key: string, record: Uint8Array): Logged {
  if (isWhole(record)) {
    const whole = unsealRecord(seals.hidden, key, suite.wire.readMessage('record', record));
    return { ...Revision.decode(whole), exact: true };
  }
  const { shown, hidden } = Parts.decode(suite.wire.readMessage('revision', record));
  const { shownHash, members } = Hidden.decode(unsealRecord(seals.hidden, key, hidden));
  if (!equalBytes(sha256(shown), shownHash)) fail('malformed', `the store's record "${key}" was altered: restore it`);
  const { tokens, signatures, steps, digest } = Shown.decode(unsealRecord(seals.shown, key, shown));
  return { members, tokens, signatures, steps, exact: digest.length > 0 };
}
