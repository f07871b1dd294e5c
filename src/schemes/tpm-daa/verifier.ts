// A signature is c, s, R, S, T, W, n and under a scope K. (R, S, T, W) is the member's credential times a random l.
import { type Bytes, equalBytes, join, toHex } from '../../core/bytes.js';
import { fixed, struct } from '../../core/codec.js';
import { attempt, fail, outcomeOf, type VeilsigError } from '../../core/errors.js';
import { each, iterableOf } from '../../core/input.js';
import { expectNoOptions, itemOf, optionsOf } from '../../core/known.js';
import { headerlessBytes } from '../../formats/headerless.js';
import type { G1Point } from '../../math/curves/groups.js';
import { inBatches, survivors } from '../../proofs/batch.js';
import type { Context, LocalRevocation, Tags, Verdict } from '../../protocols/group/api.js';
import { contextOf } from '../../protocols/group/arguments.js';
import { invalid } from '../../protocols/group/signatures.js';
import { areCredentials, type Shown } from '../group/lrsw/credential.js';
import { leakedList } from '../group/lrsw/leaked.js';
import type { TpmDaaSigned, TpmDaaVerifier } from './api.js';
import { AMBIGUOUS, type Binding, isAmbiguous, messageOf } from './binding.js';
import { leakedSecretOf } from './member-key.js';
import { proofHolds } from './proof.js';
import { POINT_SIZE, UNCOMPRESSED, WORD } from './setting.js';
import type { Tools } from './tools.js';

const [PLAIN_SIZE, SCOPED_SIZE] = [356, 421];
const [S_AT, W_AT] = [2 * WORD + POINT_SIZE, 2 * WORD + 3 * POINT_SIZE];

type Signature = Shown & { J?: G1Point; K?: G1Point; tag?: Uint8Array };
/** A signature that is not even bytes gets a verdict too. */
type Item = Binding & { given: { ok: true; bytes: Bytes } | { ok: false; error: VeilsigError } };

function blockedTagOf(tag: unknown): string {
  const bytes = attempt(() => headerlessBytes(tag, 'tag'));
  if (bytes?.length === POINT_SIZE && bytes[0] === UNCOMPRESSED) return toHex(bytes);
  return fail('invalid-argument', `a blocked tag must be the ${2 * POINT_SIZE} hex digits that check returned`);
}

function expectSize({ length }: Uint8Array, scoped: boolean): void {
  if (length === (scoped ? SCOPED_SIZE : PLAIN_SIZE)) return;
  if (length === PLAIN_SIZE || length === SCOPED_SIZE) {
    fail('invalid-signature', `the signature was made ${scoped ? 'without a scope' : 'with a scope: pass it'}`);
  }
  fail('malformed', `a signature has ${PLAIN_SIZE} bytes, or ${SCOPED_SIZE} with a scope, but ${length} came`);
}

export function createVerifier(tools: Tools, groupKey: unknown, local?: LocalRevocation): TpmDaaVerifier {
  const { setting, keys, scopeIn, transient } = tools;
  const { Fr, G1, Point } = setting;
  const group = keys.group(groupKey, 'verifier');
  const { blockedTags = [], leakedKeys = [] } = optionsOf(
    local,
    ['blockedTags', 'leakedKeys'],
    'the local revocations',
  );
  const blocked = new Set(each(blockedTags, 'blockedTags', blockedTagOf));
  const secrets = join(each(leakedKeys, 'leakedKeys', (key) => leakedSecretOf(setting, key)));
  const isLeaked = secrets.length > 0 ? leakedList(setting, secrets) : undefined;
  const layout = struct({ c: Fr, s: Fr, R: Point, S: Point, T: Point, W: Point, n: fixed(WORD) });
  const P1 = Point.encode(G1.base);

  function proven(item: Item): Signature {
    const { given, message, scope } = item;
    if (!given.ok) throw given.error;
    const { bytes } = given;
    expectSize(bytes, scope !== undefined);
    if (isAmbiguous(setting, item)) fail('invalid-signature', AMBIGUOUS);
    const tag = scope && bytes.subarray(PLAIN_SIZE);
    const shown = { ...layout.decode(bytes.subarray(0, PLAIN_SIZE)), J: scope?.J, K: tag && Point.decode(tag), tag };
    const [S, W] = [bytes.subarray(S_AT, S_AT + POINT_SIZE), bytes.subarray(W_AT, W_AT + POINT_SIZE)];
    // A join request is this proof with S = P1, on a message that the issuer chose. The issuer can add R and T.
    if (equalBytes(S, P1)) invalid();
    return proofHolds(setting, { S, W, scope, message }, shown, tag) ? shown : invalid();
  }

  const holds = (signatures: Signature[]): boolean => areCredentials(setting, group, signatures);

  function unrevoked(signature: Signature): Tags {
    if (isLeaked?.(signature)) fail('revoked', 'the signer has been revoked');
    if (!signature.tag) {
      return blocked.size > 0 ? fail('invalid-signature', 'this verifier blocks tags, so it needs a scope') : {};
    }
    const tag = toHex(signature.tag);
    return blocked.has(tag) ? fail('revoked', "the signer's tag is blocked in this scope") : { tag };
  }

  const check = (item: Item): Tags =>
    transient(() => {
      const signature = proven(item);
      return holds([signature]) ? unrevoked(signature) : invalid();
    });

  function checkBatch(batch: Item[]): Verdict[] {
    const read = batch.map((item) => outcomeOf(() => ({ signature: proven(item) })));
    const held = survivors(read, (outcome) => (outcome.ok ? outcome.signature : invalid()), holds);
    return read.map((outcome, i) => (outcome.ok ? outcomeOf(() => unrevoked(held[i] ?? invalid())) : outcome));
  }

  const itemFor = (signature: unknown, message: unknown, context: Context): Item => ({
    scope: scopeIn(context),
    given: outcomeOf(() => ({ bytes: headerlessBytes(signature, 'signature') })),
    message: messageOf(message),
  });

  function checkMany(items: Iterable<TpmDaaSigned>, extra?: unknown): Verdict[] {
    expectNoOptions(extra);
    // An iterator may reuse its buffers, so each message is copied as it comes.
    const all = Array.from(iterableOf(items, 'the items'), (given) => {
      const signed = itemOf(given, 'each item, as in { signature, message },');
      const item = itemFor(signed.signature, signed.message, signed);
      return { ...item, message: item.message.slice() };
    });
    return inBatches(all, (batch) => transient(() => checkBatch(batch)));
  }

  return {
    check: (signature, message, context) => check(itemFor(signature, message, contextOf(context))),
    verify(signature, message, context) {
      const item = itemFor(signature, message, contextOf(context));
      return attempt(() => check(item)) !== undefined;
    },
    checkMany,
    verifyMany: (...given) => checkMany(...given).map(({ ok }) => ok),
  };
}
