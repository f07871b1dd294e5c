import { concatBytes } from '@noble/curves/utils.js';
import { expect, test } from 'vitest';
import { flipped } from '../../support/basics.js';
import { collect } from '../../support/group.js';
import { createService } from '../../support/membership.js';
import * as plain from './plain.js';
import { outcome, random, scheme } from './support.js';

const service = await createService(scheme, ['ada', 'bob', 'cy'], { nobody: true });
const scope = 'vote-7';
const vote = (name, message = 'yes') => ({ signature: service.sign(name, message, { scope }), message, scope });
const verdicts = async (keys, items) =>
  (await collect(scheme.audit(keys, items))).map((verdict) => verdict.ok || verdict.error.code);

// Epoch 0 ends with a checkpoint, epoch 1 without one, and epoch 2 with that of a rotation.
const archive = ['ada', 'bob', 'cy'].map((name) => vote(name));
const checkpoint = await scheme.checkpoint(service.groupKey, archive);
const saved = await service.issuer.revoke({ names: ['bob'], checkpoint });
await service.catchUp('ada');
const unproven = vote('ada');
const last = await service.issuer.revoke({ names: ['cy'] });
await service.catchUp('ada');
const third = vote('ada');
const rotated = await service.rotate({ checkpoint: await scheme.checkpoint(last, [...archive, unproven, third]) });

/** From the first record alone: a vote of epoch 0 with a new tag. */
function forgedVote() {
  const key = { ...plain.readMemberKey(service.members.bob), y: random(), a0: random() };
  const A = plain.certifiedSum(plain.groupOf(saved), key);
  const signature = plain.sign(plain.groupOf(service.groupKey), { ...key, A }, 'no', { scope }, random);
  return { signature, message: 'no', scope };
}
const forged = forgedVote();
const REFUSED = 'invalid-signature';

test('a checkpoint names its epoch, and hashes the gid, the count and a sum of hashed signatures, in any order', async () => {
  const sum = plain.sum(...archive.map(({ signature }) => [1n, plain.H1('archive', signature.subarray(8))]));
  const hash = plain.Hb('checkpoint', plain.groupOf(service.groupKey).gid, plain.counter(3), sum);
  expect(checkpoint).toEqual(Uint8Array.of(0xc1, 0xec, 0, 0, 0, 0, ...hash.subarray(6)));
  expect([...(await scheme.checkpoint(last, [])).subarray(0, 6)]).toEqual([0xc1, 0xec, 0, 0, 0, 2]);
  expect(await verdicts([saved], archive.toReversed())).toEqual([true, true, true]);
  expect(await outcome(() => scheme.checkpoint(service.groupKey, [third]))).toMatch(/^stale-key/);
});

test('a vote forged for an ended epoch verifies, and passes no audit', async () => {
  expect(scheme.verifier(service.groupKey).verify(forged.signature, 'no', { scope })).toBe(true);
  expect(await verdicts([saved], [...archive, forged, archive[0]])).toEqual([true, true, true, REFUSED, REFUSED]);
  expect(await verdicts([saved], [forged, ...archive])).toEqual(Array(4).fill(REFUSED));
  expect(await verdicts([saved], archive.with(1, forged))).toEqual(Array(3).fill(REFUSED));
});

test('an audit notices a vote that was dropped, doubled, changed or damaged', async () => {
  expect(await verdicts([saved], archive.slice(1))).toEqual([REFUSED, REFUSED]);
  expect(await verdicts([saved], archive.with(1, archive[0]))).toEqual(Array(3).fill(REFUSED));
  expect(await verdicts([saved], archive.with(1, { ...archive[1], message: 'no' }))).toEqual([true, REFUSED, true]);
  const junk = { ...forged, signature: flipped(forged.signature, 1, 0x70) };
  expect(await verdicts([saved], [junk, ...archive])).toEqual(['malformed', true, true, true]);
});

test('an epoch counts only if a saved key shows a checkpoint at its end', async () => {
  const items = [...archive, unproven, third];
  expect(await verdicts([rotated.groupKey, last], items)).toEqual([true, true, true, 'stale-signature', true]);
  expect(await verdicts([last], items)).toEqual([true, true, true, 'stale-signature', 'stale-key']);
  expect(await verdicts([rotated.groupKey], items)).toEqual(Array(5).fill('stale-key'));
});

test("the keeper can put another checkpoint in an update's record, which a saved key exposes", async () => {
  const stuffed = [...archive, forged];
  const key = plain.readGroupKey(saved);
  const record = concatBytes(key.steps[0].record.subarray(0, 32), await scheme.checkpoint(service.groupKey, stuffed));
  const keepers = plain.writeGroupKey({ ...key, steps: [{ ...key.steps[0], record }] });
  expect(await verdicts([keepers], stuffed)).toEqual(Array(4).fill(true));
  expect(await outcome(() => verdicts([keepers, saved], stuffed))).toMatch(/^wrong-group.*disagree about epoch 0/);
});

test.each([0, 300])(
  'a second reading that differs gives no verdict on what differs, after %i other items',
  async (count) => {
    const padding = Array(count).fill(unproven);
    const readings = [archive, archive.with(0, forged)].map((items) => [...padding, ...items, ...padding]);
    const given = [];
    const read = async () => {
      for await (const { ok } of scheme.audit([last], () => readings.shift())) given.push(ok);
    };
    expect(await outcome(read)).toMatch(/^invalid-argument.*read twice/);
    expect(given).not.toContain(true);
    const whole = await verdicts([last], () => [...padding, ...archive, ...padding]);
    expect([whole.length, whole.indexOf(true), whole.lastIndexOf(true)]).toEqual([2 * count + 3, count, count + 2]);
  },
);

test('an archive that can be read only once is refused', async () => {
  expect(await outcome(() => verdicts([saved], archive.values()))).toMatch(/read twice/);
});

test('an audit notices an epoch that is missing as a whole, unless told to expect it', async () => {
  const keys = [last, rotated.groupKey];
  expect(await outcome(() => verdicts(keys, [third]))).toMatch(/^invalid-proof.*epoch 0/);
  expect(await collect(scheme.audit(keys, [third], { partial: true }))).toMatchObject([{ ok: true }]);
  const quiet = await createService(scheme, [], { nobody: true });
  const ended = await quiet.issuer.revoke({ names: [], checkpoint: await scheme.checkpoint(quiet.groupKey, []) });
  expect(await verdicts([ended], [])).toEqual([]);
});
