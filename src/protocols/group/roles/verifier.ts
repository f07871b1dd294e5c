import { join, toHex } from '../../../core/bytes.js';
import { attempt, fail, outcomeOf } from '../../../core/errors.js';
import { describe, each, iterableOf, LIMITS, listOf, viewOf } from '../../../core/input.js';
import { expectNoOptions, itemOf, optionsOf } from '../../../core/known.js';
import { inBatches, survivors } from '../../../proofs/batch.js';
import type { LocalRevocation, Signed, Tags, Verdict, Verifier } from '../api.js';
import type { Current } from '../formats.js';
import type { AnyContext, GroupProtocol } from '../protocol.js';
import type { Binding, Gpk } from '../scheme.js';
import { fieldsIn, invalid } from '../signatures.js';

export const LOCAL_OPTIONS = ['blockedTags', 'leakedKeys'];

/** A verifier's own blocked tags and list tokens. */
interface Local {
  blocked: Set<string>;
  tokens: Uint8Array[];
}

interface Item {
  value: unknown;
  binding: Binding;
}

export function localOf(protocol: GroupProtocol, gpk: Uint8Array, given: LocalRevocation): Local {
  const { blockedTags, leakedKeys = [] } = given;
  const { list } = protocol.scheme.revocation;
  const blocked = blockedTagsOf(protocol, blockedTags);
  // Each key is copied as it comes, and checked only once the list has proved short enough.
  const tokens = each(leakedKeys, 'leakedKeys', (key) => viewOf(key)?.slice() ?? key).map((leakedKey) => {
    if (!list)
      fail('invalid-argument', `${protocol.wire.scheme} has no revocation list: revoke leaked keys at the issuer`);
    const { group, key } = protocol.leaked(leakedKey, gpk);
    return list.ofKey(group, key);
  });
  return { blocked, tokens };
}

export function itemsOf(protocol: GroupProtocol, group: Gpk, items: Iterable<Signed>, extra: unknown): Item[] {
  expectNoOptions(extra);
  return Array.from(iterableOf(items, 'the items'), (given) => {
    const item = itemOf(given, 'each item, as in { signature, message },', protocol.terms);
    // An iterator may reuse its buffers, so each item is copied as it comes.
    const { signature } = item;
    return { value: viewOf(signature)?.slice() ?? signature, binding: protocol.bindingOf(group, item.message, item) };
  });
}

function blockedTagOf(tag: unknown): string {
  if (typeof tag === 'string' && /^[0-9a-f]{64}$/i.test(tag)) return tag.toLowerCase();
  return fail('invalid-argument', `a blocked tag must be the 64 hex digits that check returned, not ${describe(tag)}`);
}

function blockedTagsOf(protocol: GroupProtocol, given: Iterable<string> = []): Set<string> {
  const tags = listOf(given, 'blockedTags', LIMITS.listEntries);
  if (tags.length > 0 && !protocol.scheme.tag) fail('invalid-argument', `${protocol.wire.scheme} has no tags to block`);
  return new Set(tags.map(blockedTagOf));
}

/** A verifier's work on arguments that have been checked. */
export function checkerOf(protocol: GroupProtocol, current: Current, { blocked, tokens }: Local) {
  const { scheme } = protocol;
  const { Hb } = scheme.setting;
  const group = protocol.group(current.view);
  const listed = tokens.length === 0 ? current.tokens : join([current.tokens, ...tokens]);
  const isListed = listed.length === 0 ? undefined : scheme.revocation.list?.matcher(group, listed);
  const verifyProof = scheme.verifier(group, current.view.signatures);

  const proven = (value: unknown, binding: Binding): unknown =>
    verifyProof(fieldsIn(protocol, current.view.epoch, value), binding) ?? invalid();

  const holds = (signatures: unknown[]): boolean => scheme.batch?.(group, signatures) ?? true;

  function tagOf(value: Uint8Array): string {
    const tag = toHex(Hb('tag', value));
    return blocked.has(tag) ? fail('revoked', "the signer's tag is blocked in this scope") : tag;
  }

  function unrevoked(signature: unknown, { scope, link }: Binding): Tags<AnyContext> {
    if (isListed?.(signature)) fail('revoked', 'the signer has been revoked');
    if (!scope && !link && blocked.size > 0)
      fail('invalid-signature', 'this verifier blocks tags, so it needs a scope');
    const tags = scope && scheme.tag ? { tag: tagOf(scheme.tag(group, signature)) } : {};
    return link && scheme.pseudonym ? { ...tags, pseudonym: tagOf(scheme.pseudonym(group, signature)) } : tags;
  }

  const check = (value: unknown, binding: Binding): Tags<AnyContext> =>
    protocol.transient(() => {
      const signature = proven(value, binding);
      return holds([signature]) ? unrevoked(signature, binding) : invalid();
    });

  function checkBatch(batch: Item[]): Verdict[] {
    const read = batch.map(({ value, binding }) => outcomeOf(() => ({ signature: proven(value, binding) })));
    const held = survivors(read, (outcome) => (outcome.ok ? outcome.signature : undefined), holds);
    return read.map((outcome, i) =>
      outcome.ok ? outcomeOf(() => unrevoked(held[i] ?? invalid(), batch[i].binding)) : outcome,
    );
  }

  const checkAll = (items: Item[]): Verdict[] =>
    inBatches(items, (batch) => protocol.transient(() => checkBatch(batch)), scheme.batch ? undefined : 1);

  return { group, check, checkAll };
}

export function createVerifier(protocol: GroupProtocol, groupKey: unknown, given?: LocalRevocation): Verifier {
  const current = protocol.current(groupKey);
  const local = localOf(protocol, current.view.gpk, optionsOf(given, LOCAL_OPTIONS, 'the local revocations'));
  const { group, check, checkAll } = checkerOf(protocol, current, local);
  const checkMany = (items: Iterable<Signed>, extra?: unknown): Verdict[] =>
    checkAll(itemsOf(protocol, group, items, extra));

  return {
    check: (signature, message, context) => check(signature, protocol.binding(group, message, context)),

    verify(signature, message, context) {
      const binding = protocol.binding(group, message, context);
      return attempt(() => check(signature, binding)) !== undefined;
    },

    checkMany,
    verifyMany: (...given) => checkMany(...given).map(({ ok }) => ok),
  };
}
