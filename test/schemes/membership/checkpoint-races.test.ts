// A checkpoint ends the epoch that it is for, or none.
import { describe, expect, test } from 'vitest';
import { collect } from '../../support/group.js';
import { createService } from '../../support/membership.js';
import { liveNames, outcome, scheme } from './support.js';

const base = await createService(scheme, ['ada', 'bob', 'cy'], { nobody: true, names: [] });
const vote = (service) => ({ signature: service.sign('ada', 'yes'), message: 'yes' });
const archive = [vote(base)];
const checkpoint = await scheme.checkpoint(base.groupKey, archive);
const own = new Uint8Array(32).fill(7);
const LATE = /^stale-key: the checkpoint is for epoch 0.*checkpoint of epoch 1/;

/** An issuer that loses the race for the log's first record to `rival`. */
function overtaken({ issuerKey, store }, rival) {
  let raced = false;
  async function add(key, ...more) {
    if (key.endsWith('/log/1') && !raced) raced = Boolean(await rival());
    return store.add(key, ...more);
  }
  return scheme.issuer(issuerKey, { store: { ...store, add } });
}

describe.each([
  ['revoke', (issuer, given) => issuer.revoke({ names: ['bob'], checkpoint: given })],
  ['rotate', async (issuer, given) => (await issuer.rotate({ rootKey: base.rootKey, checkpoint: given })).groupKey],
])('%s', (_, end) => {
  test.each([
    ["the scheme's", checkpoint],
    ["the caller's own", own],
  ])('refuses %s checkpoint when it loses the race, and takes the next', async (_, given) => {
    const service = await base.fork();
    const issuer = overtaken(service, () => service.issuer.revoke({ names: ['cy'] }));
    expect(await outcome(() => end(issuer, given))).toMatch(LATE);
    expect(await service.issuer.revision()).toBe(1);

    await service.catchUp('ada');
    const [key, votes] = [await service.issuer.groupKey(), [vote(service)]];
    const ended = await end(issuer, await scheme.checkpoint(key, votes));
    expect(await collect(scheme.audit([key, ended], votes))).toMatchObject([{ ok: true }]);
  });

  test('refuses a checkpoint whose epoch ended before the call, and writes nothing', async () => {
    const service = await base.fork();
    await service.issuer.revoke({ names: ['cy'] });
    const before = await collect(service.store.list(''));
    const issuer = scheme.issuer(base.issuerKey, { store: service.store });
    const banning = { ...issuer, revoke: (target) => issuer.revoke({ ...target, ban: true }) };
    expect(await outcome(() => end(banning, checkpoint))).toMatch(LATE);
    expect(await collect(service.store.list(''))).toEqual(before);
  });

  test("refuses the caller's own checkpoint behind a revocation of the same issuer", async () => {
    const { issuer } = await base.fork();
    const calls = [() => issuer.revoke({ names: ['cy'] }), () => end(issuer, own)];
    expect(await Promise.all(calls.map(outcome))).toEqual(['ok', expect.stringMatching(LATE)]);
  });
});

test('a repeated call changes nothing, even after later revocations, and with more names it is refused', async () => {
  const service = await base.fork();
  const ending = (issuer, ...names) => issuer.revoke({ names, checkpoint });
  const twin = overtaken(service, () => ending(service.issuer, 'bob'));
  const saved = await ending(twin, 'bob');
  expect(await collect(scheme.audit([saved], archive))).toMatchObject([{ ok: true }]);
  expect(await outcome(() => ending(twin, 'bob', 'cy'))).toMatch(LATE);
  expect(await liveNames(service)).toEqual(['ada', 'cy']);
  const later = await service.issuer.revoke({ names: ['cy'] });
  expect(await ending(twin, 'bob')).toEqual(later);
});

test('bytes that only look like the label of a later epoch are a checkpoint too', async () => {
  const { issuer } = await base.fork();
  await issuer.revoke({ names: [], checkpoint: checkpoint.with(5, 9) });
  expect(await issuer.revision()).toBe(1);
});

test('saved keys may come from an iterator that reuses its buffer', async () => {
  const saved = await (await base.fork()).issuer.revoke({ names: [], checkpoint });
  function* reusing() {
    const buffer = new Uint8Array(saved.length);
    for (const key of [saved, base.groupKey]) {
      buffer.set(key);
      yield buffer.subarray(0, key.length);
    }
  }
  expect(await collect(scheme.audit(reusing(), archive))).toMatchObject([{ ok: true }]);
});
