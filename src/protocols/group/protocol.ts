import { type Bytes, concat, EMPTY, equalBytes, keyOf } from '../../core/bytes.js';
import { Reader, rest, u32 } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import { dataCopy, LIMITS } from '../../core/input.js';
import { lazily } from '../../core/lazily.js';
import { Recent } from '../../core/recent.js';
import { recycling } from '../../core/scratch.js';
import type { Wire } from '../../formats/wire.js';
import { hashItems } from '../../hash/sha256.js';
import type { Context, Disclosing, Linking } from './api.js';
import { bindingOf, contextOf } from './arguments.js';
import { attributesOf } from './attributes.js';
import { type Current, MemberKey, readCurrent, type View } from './formats.js';
import type { AnyScheme, Binding, Gpk, Joined } from './scheme.js';

/** How many decoded group keys, with their tables and prepared lines, a scheme remembers. */
const REMEMBERED_GROUPS = 8;

export type AnyContext = Context & Linking & Disclosing;

/** A decoded member key. */
export interface Member {
  readonly view: View;
  readonly group: Gpk;
  readonly key: unknown;
}

function expectEntries(packed: Uint8Array, size: number | undefined, limit: number, what: string): void {
  if (packed.length === 0) return;
  if (size === undefined || packed.length % size !== 0) fail('malformed', `the ${what} does not fit this scheme`);
  if (packed.length / size > limit) {
    fail('too-large', `the ${what} would have ${packed.length / size} entries, and the limit is ${limit}`);
  }
}

/** A scheme, and the decoding that all its roles share. */
export class GroupProtocol {
  readonly wire: Wire;
  /** The names that a context may have in this scheme. */
  readonly terms: readonly string[];
  readonly #groups = new Recent<Gpk>(REMEMBERED_GROUPS);

  constructor(readonly scheme: AnyScheme) {
    this.wire = scheme.setting.wire;
    this.terms = ['scope', ...(scheme.pseudonym ? ['link'] : []), ...(scheme.attributes ? ['disclose'] : [])];
  }

  /** What a caller's message and context bind. `known` has the call's further options too. */
  binding(group: Gpk | undefined, message: unknown, context: AnyContext | undefined, known = this.terms): Binding {
    return this.bindingOf(group, message, contextOf(context, known));
  }

  /** The same for a context that may have other fields. Without a group, any name may be disclosed, and a wrong one fails to verify. */
  bindingOf(group: Gpk | undefined, message: unknown, context: AnyContext): Binding {
    const binding = bindingOf(message, context);
    if (this.terms.length === 1) return binding;
    const { pseudonym, attributes } = this.scheme;
    const { link, disclose } = context;
    return {
      ...binding,
      link: pseudonym && link !== undefined ? dataCopy(link, 'the link', LIMITS.scopeBytes) : undefined,
      disclosed: attributes && attributesOf(disclose, group ? attributes(group) : Object.keys(disclose ?? {})),
    };
  }

  /** `setting.scoped` for signing and verifying, where the encodings of a transcript are wiped and recycled too. */
  transient<T>(work: () => T): T {
    return recycling(() => this.scheme.setting.scoped(work));
  }

  /** The group's key in an epoch, decoded and checked. */
  group({ gpk, epoch, state }: Pick<View, 'gpk' | 'epoch' | 'state'>): Gpk {
    const name = keyOf(hashItems([gpk, u32.encode(epoch), state]));
    return this.#groups.obtain(name, () => this.#decodeGroup(gpk.slice(), epoch, state.slice()));
  }

  /** The group's key in epoch 0. */
  origin(gpk: Uint8Array): Gpk {
    return this.group({ gpk, epoch: 0, state: EMPTY });
  }

  #decodeGroup(gpk: Uint8Array, epoch: number, state: Uint8Array): Gpk {
    if (epoch === 0 && state.length === 0) return this.scheme.origin(gpk);
    if (epoch === 0 || !this.scheme.epoch) fail('malformed', `the key's state does not fit its epoch, ${epoch}`);
    return this.scheme.epoch(this.origin(gpk), epoch, state);
  }

  expectLists({ view, tokens }: Current): void {
    const { list, signatures } = this.scheme.revocation;
    expectEntries(tokens, list?.tokenSize, LIMITS.listEntries, 'revocation list');
    expectEntries(view.signatures, signatures?.entrySize, LIMITS.signatureEntries, 'signature list');
  }

  current(groupKey: unknown): Current {
    const current = readCurrent(this.wire, groupKey);
    this.expectLists(current);
    return current;
  }

  member(memberKey: unknown): Member {
    const { view, key } = MemberKey.decode(this.wire.readKey('member-key', memberKey));
    this.expectLists({ view, tokens: EMPTY });
    const group = this.group(view);
    return { view, group, key: this.scheme.keyLayout(group).decode(key) };
  }

  /** A member key that someone else holds, which counts only if it is a working key of the group with this `gpk`. */
  leaked(memberKey: unknown, gpk: Uint8Array): Member {
    const member = this.member(memberKey);
    if (!equalBytes(member.view.gpk, gpk)) fail('wrong-group', 'the leaked key belongs to another group');
    if (!this.scheme.certified(member.group, member.key)) {
      fail('invalid-proof', "the leaked key's certificate does not verify, so it is no member's key");
    }
    return member;
  }

  writeMember({ view, group, key }: Member): Bytes {
    return this.wire.write('member-key', MemberKey.encode({ view, key: this.scheme.keyLayout(group).encode(key) }));
  }

  /** Checks a key whose credential has just come from `source`. */
  certified(member: Member, source: string): Member {
    if (!this.scheme.setting.scoped(() => this.scheme.certified(member.group, member.key))) {
      fail('invalid-proof', `the credential from the ${source} does not verify under the group key`);
    }
    return member;
  }

  /** The identity of the member with this public join value. */
  identity(group: Gpk, value: Joined): Bytes {
    return this.scheme.setting.Hb('identity', group.gid0, ...[value].flat());
  }

  device(group: Gpk, value: Joined): Bytes {
    return this.scheme.setting.Hb('device', group.gid0, ...[value].flat());
  }

  /** What the books file a key under: its device where the scheme has those, and otherwise its identity. */
  holderOf(member: Member): Bytes {
    const device = this.scheme.device?.(member.group, member.key);
    return device ? this.device(member.group, device) : this.identityOf(member);
  }

  /** The generation of an epoch's state, unchecked. Most schemes have only one. */
  generation(state: Uint8Array): { number: number; firstEpoch: number } {
    return this.scheme.revocation.generations?.of(state) ?? { number: 0, firstEpoch: 0 };
  }

  identityOf({ group, key }: Member): Bytes {
    return this.identity(group, this.scheme.identity(group, key));
  }

  /** What precedes the fields in every signature of an epoch. */
  signaturePrefix(epoch: number): Bytes {
    const header = this.wire.header('signature');
    return this.scheme.epoch ? concat(header, u32.encode(epoch)) : header;
  }

  /** A copy of a signature's fields, and its epoch. */
  signature(value: unknown): { epoch: number; fields: Uint8Array } {
    const fields = this.wire.readMessage('signature', value);
    if (!this.scheme.epoch) return { epoch: 0, fields };
    const reader = new Reader(fields);
    return { epoch: reader.read(u32), fields: reader.read(rest) };
  }
}

export const bookkeeping = /* @__PURE__ */ lazily(() => import('./roles/bookkeeping.js'));
