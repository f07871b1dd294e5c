// Checkpoints, and the audit of an archive. Once an epoch has ended anyone can sign for it, so only the signatures that
// were hashed before then count.
//
// A checkpoint hashes the sum of one point for each signature. It does not depend on their order, which no store keeps.
import { type Bytes, concat, counter, EMPTY, equalBytes } from '../../../core/bytes.js';
import { attempt, fail, outcomeOf } from '../../../core/errors.js';
import { describe, each } from '../../../core/input.js';
import { itemOf } from '../../../core/known.js';
import type { Pacer } from '../../../core/task.js';
import { sha256 } from '../../../hash/sha256.js';
import type { G1Point } from '../../../math/curves/groups.js';
import type { Signed, Verdict } from '../../../protocols/group/api.js';
import { hasHash, labelled } from '../../../protocols/group/checkpoint.js';
import { readGroupKey } from '../../../protocols/group/formats.js';
import type { GroupProtocol } from '../../../protocols/group/protocol.js';
import { checkerOf, localOf } from '../../../protocols/group/roles/verifier.js';
import type { Group } from './group.js';
import type { Setting } from './signing.js';

const MOST_KEYS = 10_000;
/** Verdicts are held back until this many items have proved to be the same as in the first reading. */
const BLOCK_SIZE = 256;

type Archive = Iterable<Signed> | AsyncIterable<Signed>;

/** The signatures of one epoch so far. */
class Tally {
  count = 0;
  #sum: G1Point;

  constructor(
    private readonly setting: Setting,
    private readonly gid: Uint8Array,
  ) {
    this.#sum = setting.G1.zero;
  }

  add(fields: Uint8Array): void {
    this.#sum = this.setting.G1.add(this.#sum, this.setting.H1('archive', fields));
    this.count++;
  }

  get hash(): Bytes {
    return this.setting.Hb('checkpoint', this.gid, counter(this.count), this.setting.G1.encode(this.#sum));
  }
}

/** Each item, with its signature's epoch and fields if it has any. */
async function* itemsIn(protocol: GroupProtocol, archive: Archive, pacer: Pacer) {
  const iterable =
    typeof archive === 'object' && archive && (Symbol.iterator in archive || Symbol.asyncIterator in archive);
  if (!iterable) fail('invalid-argument', `the archive must be an array or another iterable, not ${describe(archive)}`);
  for await (const given of archive) {
    const item = itemOf(given, 'each item, as in { signature, message },', protocol.terms);
    yield { item, read: attempt(() => protocol.signature(item.signature)) };
    await pacer.breathe();
  }
}

export async function checkpoint(
  setting: Setting,
  protocol: GroupProtocol,
  groupKey: unknown,
  archive: Archive,
  pacer: Pacer,
) {
  const { view } = protocol.current(groupKey);
  const tally = new Tally(setting, (protocol.group(view) as Group).gid);
  let done = 0;
  for await (const { item, read } of itemsIn(protocol, archive, pacer)) {
    const { epoch, fields } = read ?? protocol.signature(item.signature);
    if (epoch > view.epoch)
      fail('stale-key', `the archive has a signature of epoch ${epoch}: pass the current group key`);
    if (epoch === view.epoch) tally.add(fields);
    pacer.report(++done);
  }
  return labelled(view.epoch, tally.hash);
}

/** The states of the epochs that these keys know, and the checkpoints that ended them. */
function readSaved(protocol: GroupProtocol, groupKeys: Iterable<unknown>) {
  const keys = each(groupKeys, 'the saved group keys', (key) => readGroupKey(protocol.wire, key), MOST_KEYS);
  const { gpk } = keys[0]?.view ?? fail('invalid-argument', 'an audit needs at least one saved group key');
  const [states, endings] = [new Map<number, Uint8Array>([[0, EMPTY]]), new Map<number, Uint8Array>()];
  function note(known: Map<number, Uint8Array>, epoch: number, value: Uint8Array): void {
    if (!equalBytes(known.get(epoch) ?? value, value))
      fail('wrong-group', `the saved group keys disagree about epoch ${epoch}`);
    known.set(epoch, value);
  }
  for (const { view, steps } of keys) {
    if (!equalBytes(view.gpk, gpk)) fail('wrong-group', 'the saved group keys are of more than one group');
    if (steps.length > view.epoch) fail('malformed', 'a saved group key has more records than epochs');
    protocol.group(view);
    note(states, view.epoch, view.state);
    for (const [i, step] of steps.entries()) {
      const ended = view.epoch - steps.length + i;
      note(states, ended + 1, step.state);
      note(endings, ended, protocol.scheme.revocation.generations?.checkpointOf(step) ?? EMPTY);
    }
  }
  return { gpk, states, endings };
}

export async function* audit(
  setting: Setting,
  protocol: GroupProtocol,
  groupKeys: Iterable<unknown>,
  archive: Archive | (() => Archive),
  { pacer, partial }: { pacer: Pacer; partial: boolean },
): AsyncIterable<Verdict> {
  const { gpk, states, endings } = readSaved(protocol, groupKeys);
  const read = () => itemsIn(protocol, typeof archive === 'function' ? archive() : archive, pacer);
  const viewOf = (epoch: number) => ({ revision: 0, epoch, gpk, state: states.get(epoch) ?? EMPTY, signatures: EMPTY });
  const tallyOf = (epoch: number): Tally => new Tally(setting, (protocol.group(viewOf(epoch)) as Group).gid);
  const chained = (chain: Uint8Array, fields?: Uint8Array): Uint8Array => sha256(concat(chain, fields ?? EMPTY));

  // The first reading finds how many of each epoch's signatures its checkpoint covers. Those that follow came later.
  const epochs = new Map<number, { tally: Tally; covered: number; seen: number }>();
  const afterBlocks: Uint8Array[] = [];
  let [first, second, total, done]: [Uint8Array, Uint8Array, number, number] = [EMPTY, EMPTY, 0, 0];
  for await (const { read: signature } of read()) {
    [first, total] = [chained(first, signature?.fields), total + 1];
    if (total % BLOCK_SIZE === 0) afterBlocks.push(first);
    const ending = signature && states.has(signature.epoch) && endings.get(signature.epoch);
    if (!ending || ending.length === 0) continue;
    const { epoch, fields } = signature;
    const own = epochs.get(epoch) ?? { tally: tallyOf(epoch), covered: 0, seen: 0 };
    epochs.set(epoch, own);
    own.tally.add(fields);
    if (hasHash(ending, own.tally.hash)) own.covered = own.tally.count;
  }

  function expectCovered(epoch: number): void {
    if (!states.has(epoch) || !endings.has(epoch)) {
      fail(
        'stale-key',
        `the saved group keys do not show both epoch ${epoch} and its end: add a later or an earlier one`,
      );
    }
    const own =
      epochs.get(epoch) ?? fail('stale-signature', `epoch ${epoch} ended with no checkpoint, so it proves nothing`);
    if (++own.seen <= own.covered) return;
    const cause =
      own.covered > 0 ? 'this signature came after it' : 'signatures were added to the archive or are missing';
    fail('invalid-signature', `the checkpoint of epoch ${epoch} does not cover this signature: ${cause}`);
  }

  const held: Verdict[] = [];
  function released(expected: Uint8Array = EMPTY): Verdict[] {
    if (equalBytes(second, expected)) return held.splice(0);
    const advice = 'pass an array, or a function that reads it again';
    return fail('invalid-argument', `the archive is read twice, and gave other items the second time: ${advice}`);
  }

  const local = localOf(protocol, gpk, {});
  for await (const { item, read: signature } of read()) {
    second = chained(second, signature?.fields);
    const verdict = outcomeOf(() => {
      const { epoch } = signature ?? protocol.signature(item.signature);
      expectCovered(epoch);
      const { group, check } = checkerOf(protocol, { view: viewOf(epoch), tokens: EMPTY }, local);
      return check(item.signature, protocol.bindingOf(group, item.message, item));
    });
    held.push(verdict);
    pacer.report(++done, total);
    if (done % BLOCK_SIZE === 0) yield* released(afterBlocks[done / BLOCK_SIZE - 1]);
  }
  yield* released(first);

  // No verdict shows an epoch that is missing as a whole.
  for (const [epoch, ending] of partial ? [] : endings) {
    if (ending.length === 0 || epochs.has(epoch) || !states.has(epoch)) continue;
    if (!hasHash(ending, tallyOf(epoch).hash)) {
      fail('invalid-proof', `the archive has no signature of epoch ${epoch}, whose checkpoint is not that of none`);
    }
    await pacer.breathe();
  }
}
