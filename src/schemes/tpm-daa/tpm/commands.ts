// The commands of a TPM 2.0 that ECDAA and attestation need.
import { concat, EMPTY } from '../../../core/bytes.js';
import { fixed, rest, struct, u32, type ValueOf } from '../../../core/codec.js';
import { u16 } from '../../../formats/short.js';
import type { Sealed } from '../invitation.js';
import { byPassword, NOTHING, session, type Turn } from './connection.js';
import { point, sized } from './structures.js';
import { fromHex } from './templates.js';

export const [OWNER, ENDORSEMENT] = [0x40000001, 0x4000000b];
const NO_HANDLE = 0x40000007;
const [SHA256, ECDAA] = [0x000b, 0x001a];
const CONTINUE_SESSION = 1;
/** The most that one command may hash. */
const PIECE = 1024;

const Ticket = /* @__PURE__ */ struct({ tag: u16, hierarchy: u32, digest: sized });
const Hashed = /* @__PURE__ */ struct({ digest: sized, ticket: Ticket });
const NO_TICKET = { tag: 0x8024, hierarchy: NO_HANDLE, digest: EMPTY };

/** The key gets no password and no data of ours, and its creation names no PCR. */
export const createPrimary = (turn: Turn, hierarchy: number, password: Uint8Array, template: Uint8Array) =>
  turn.call({
    name: 'CreatePrimary',
    code: 0x131,
    handles: [hierarchy],
    sessions: [byPassword(password)],
    password: hierarchy === OWNER ? 'ownerPassword' : 'endorsementPassword',
    parameters: [fromHex('0004 0000 0000'), sized.encode(template), fromHex('0000 00000000')],
    reply: struct({ area: sized, creation: sized, creationHash: sized, ticket: Ticket, name: sized }),
    opens: true,
  });

/** The object, encrypted so that only this TPM can load it, and only until it is reset. */
export const contextSave = (turn: Turn, key: number) =>
  turn.call({ name: 'ContextSave', code: 0x162, handles: [key], reply: struct({ context: rest }) });

export const contextLoad = (turn: Turn, context: Uint8Array) =>
  turn.call({ name: 'ContextLoad', code: 0x161, parameters: [context], reply: NOTHING, opens: true });

/** E = r·S, and for J = (H(s2), y) also K = f·J and L = r·J. The counter stands for r. */
export const commit = (turn: Turn, key: number, S: Uint8Array, s2: Uint8Array = EMPTY, y: Uint8Array = EMPTY) =>
  turn.call({
    name: 'Commit',
    code: 0x18b,
    handles: [key],
    sessions: [byPassword()],
    parameters: [point.encode(S), sized.encode(s2), sized.encode(y)],
    reply: struct({ K: point, L: point, E: point, counter: u16 }),
  });

/** A nonce n, and s = r + Hq(n, d)·f. A restricted key wants the ticket from `hash`. */
export const sign = (
  turn: Turn,
  key: number,
  d: Uint8Array,
  counter: number,
  ticket: ValueOf<typeof Ticket> = NO_TICKET,
) =>
  turn.call({
    name: 'Sign',
    code: 0x15d,
    handles: [key],
    sessions: [byPassword()],
    parameters: [sized.encode(d), ...[ECDAA, SHA256, counter].map(u16.encode), Ticket.encode(ticket)],
    reply: struct({ scheme: fixed(4), n: sized, s: sized }),
  });

export async function hash(turn: Turn, data: Uint8Array): Promise<ValueOf<typeof Hashed>> {
  const [algorithm, hierarchy] = [u16.encode(SHA256), u32.encode(OWNER)];
  if (data.length <= PIECE) {
    return turn.call({
      name: 'Hash',
      code: 0x17d,
      parameters: [sized.encode(data), algorithm, hierarchy],
      reply: Hashed,
    });
  }
  const parameters = [sized.encode(EMPTY), algorithm];
  const { handle } = await turn.call({
    name: 'HashSequenceStart',
    code: 0x186,
    parameters,
    reply: NOTHING,
    opens: true,
  });
  const sequence = { handles: [handle], sessions: [byPassword()] };
  for (let at = 0; ; at += PIECE) {
    const piece = sized.encode(data.subarray(at, at + PIECE));
    if (at + PIECE >= data.length) {
      const last = { name: 'SequenceComplete', code: 0x13e, parameters: [piece, hierarchy] };
      return turn.call({ ...sequence, ...last, reply: Hashed, closes: true });
    }
    await turn.call({ ...sequence, name: 'SequenceUpdate', code: 0x15c, parameters: [piece], reply: NOTHING });
  }
}

/** A policy session that satisfies the endorsement key's policy. It is neither bound nor salted. */
export async function endorsementSession(turn: Turn, password: Uint8Array, nonce: Uint8Array): Promise<number> {
  const { handle } = await turn.call({
    name: 'StartAuthSession',
    code: 0x176,
    handles: [NO_HANDLE, NO_HANDLE],
    parameters: [sized.encode(nonce), fromHex('0000 01 0010'), u16.encode(SHA256)],
    reply: struct({ nonce: sized }),
    opens: true,
  });
  await turn.call({
    name: 'PolicySecret',
    code: 0x151,
    handles: [ENDORSEMENT, handle],
    sessions: [byPassword(password)],
    password: 'endorsementPassword',
    parameters: [fromHex('0000 0000 0000 00000000')],
    reply: struct({ timeout: sized, ticket: Ticket }),
  });
  return handle;
}

export const activateCredential = (
  turn: Turn,
  { key, endorsement, policy }: Record<'key' | 'endorsement' | 'policy', number>,
  { U, mac, box }: Sealed,
) =>
  turn.call({
    name: 'ActivateCredential',
    code: 0x147,
    handles: [key, endorsement],
    sessions: [byPassword(), session(policy, CONTINUE_SESSION)],
    parameters: [sized.encode(concat(sized.encode(mac), box)), point.encode(U)],
    reply: struct({ nonce: sized }),
  });
