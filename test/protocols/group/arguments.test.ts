import { expect, test } from 'vitest';
import { digest, memoryStore } from '../../../src/entries/index.js';
import { Wire } from '../../../src/formats/wire.js';
import { readGroupKey, writeGroupKey } from '../../../src/protocols/group/formats.js';
import { codeOf, errorOf, flipped } from '../../support/basics.js';
import { contentsOf } from '../../support/group.js';
import { PLAIN, SHAPES } from './shapes.js';

const group = await PLAIN.group();
const { scheme, groupKey, issuerKey, openerKey, issuer, opener, store, members } = group;
const [signer, verifier] = [scheme.signer(members.alice), scheme.verifier(groupKey)];
const signature = signer.sign('m');

function* endless(item) {
  for (;;) yield item;
}

const named = (calls) => calls.map((call) => [String(call).slice(6).replace(/\s+/g, ' '), call]);

test.each(
  named([
    () => PLAIN.create({ curve: 'p256' }),
    () => PLAIN.create({ backend: 'native' }),
    () => PLAIN.create({ modules: [new Uint8Array(8)] }),
    () => PLAIN.create({ unsafeRandom: 4 }),
    () => PLAIN.row.factory('bn254'),
    async () => (await PLAIN.create({ unsafeRandom: () => new Uint8Array(1) })).setup({ store }),
    () => scheme.setup(),
    () => scheme.setup(store),
    () => scheme.setup({ store: new Map() }),
    () => scheme.setup({ store, signal: new AbortController() }),
    () => scheme.setup({ store, onProgress: true }),
    () => scheme.issuer(issuerKey),
    () => scheme.issuer(issuerKey, { store: memoryStore }),
    () => scheme.opener(openerKey, {}),
    () => scheme.signer(Promise.resolve(members.alice)),
    () => scheme.verifier(groupKey, { leakedKeys: members.alice }),
    () => issuer.invite(''),
    () => issuer.invite(17),
    () => issuer.invite('\ud800'),
    () => issuer.invite('dave', { ttlMs: 0 }),
    () => issuer.invite('dave', 1000),
    () => issuer.revoke(),
    () => issuer.revoke('alice'),
    () => issuer.revoke(['alice']),
    () => issuer.revoke({ name: 'alice' }),
    () => issuer.revoke({ names: 'alice' }),
    () => issuer.revoke({ names: ['alice', undefined] }),
    () => issuer.revoke({ names: ['alice'], leakedKey: members.bob }),
    () => issuer.revoke({ leakedKey: members.bob, method: 'list' }),
    () => issuer.groupKey({ since: -1 }),
    () => signer.sign(),
    () => signer.sign({ kW: 4 }),
    () => signer.sign('\udc00'),
    () => signer.sign(digest('m')),
    () => signer.sign('m', 'poll'),
    () => signer.sign('m', { scope: null }),
    () => signer.precompute(1.5),
    () => verifier.verify(signature),
    () => verifier.verify(signature, 'm', 'poll'),
    () => verifier.verifyMany({ signature, message: 'm' }),
    () => verifier.verifyMany([signature]),
    () => opener.open(signature, 'm', 'poll'),
  ]),
)('%s is an invalid argument, and changes nothing', async (_, call) => {
  const before = await contentsOf(store);
  expect(await codeOf(call)).toBe('invalid-argument');
  expect(await contentsOf(store)).toEqual(before);
});

const wire = new Wire(scheme.name, scheme.suite);
const listing = (count) =>
  writeGroupKey(wire, { ...readGroupKey(wire, groupKey), tokens: new Uint8Array(32 * count) }, []);

test.each(
  named([
    () => issuer.invite(`${'é'.repeat(128)}x`),
    () => signer.sign('m', { scope: new Uint8Array(4097) }),
    () => signer.precompute(1e9),
    () => verifier.verify(signature, 'm', { scope: 'x'.repeat(4097) }),
    () => issuer.revoke({ names: endless('alice') }),
    () => scheme.verifier(groupKey, { leakedKeys: endless(members.alice.subarray(0, 4)) }),
    () => scheme.verifier(listing(1_000_001)),
  ]),
)('%s is too large', async (_, call) => {
  expect(await codeOf(call)).toBe('too-large');
});

test('leaked keys may come from an iterator that reuses its buffer', () => {
  function* reusing() {
    const buffer = members.alice.slice();
    yield buffer;
    buffer.set(members.bob);
    yield buffer;
  }
  expect(verifier.verify(signature, 'm')).toBe(true);
  expect(scheme.verifier(groupKey, { leakedKeys: reusing() }).verify(signature, 'm')).toBe(false);
});

test('the limits themselves are allowed, and a message has none', async () => {
  const [message, context] = [new Uint8Array(5_000_000), { scope: new Uint8Array(4096) }];
  expect(verifier.verify(signer.sign(message, context), await digest(message), context)).toBe(true);
  expect(scheme.verifier(listing(1_000_000)).verify(signature, 'other')).toBe(false);
});

const updating = SHAPES.find(({ row }) => row.byName[0] === 'update');

test.runIf(updating)(
  '10,001 updates are too many for one revocation, and a verifier does not read a long history',
  async () => {
    const { scheme, issuer, sign, catchUp } = await updating.group();
    const names = Array.from({ length: 10_001 }, (_, i) => `${i}`);
    expect(await codeOf(() => issuer.revoke({ names }))).toBe('too-large');

    const wire = new Wire(scheme.name, scheme.suite);
    const { view, tokens, steps } = readGroupKey(wire, await issuer.revoke({ names: ['alice'] }));
    const history = Array(10_001).fill(steps[0]);
    await catchUp('bob');
    const long = writeGroupKey(wire, { view, tokens }, history);
    expect(scheme.verifier(flipped(long, long.length - 9)).verify(sign('bob', 'm'), 'm')).toBe(true);
    expect(await codeOf(() => scheme.verifier(flipped(long, 7)))).toBe('malformed');
  },
);

test('the 32 bytes of a digest are another message', async () => {
  const hashed = await digest('m');
  expect([verifier.verify(signature, hashed), verifier.verify(signature, hashed.bytes)]).toEqual([true, false]);
});

test('a mistake costs no coupon', async () => {
  const signer = scheme.signer(members.alice);
  await signer.precompute(1);
  await errorOf(() => signer.sign(null));
  expect(signer.coupons).toBe(1);
});

test('inputs are copied before a call returns or yields', async () => {
  const { store, issuer: other } = await group.fork();
  /** Calls with copies of the values, and wipes them as soon as the call returns. */
  function wiped(call, ...values) {
    const copies = values.map((value) => Buffer.from(value));
    const result = call(...copies);
    for (const copy of copies) copy.fill(0);
    return result;
  }
  const issuer = wiped((key) => scheme.issuer(key, { store }), issuerKey);
  const opener = wiped((key) => scheme.opener(key, { store }), openerKey);
  const { request, pending } = await wiped(scheme.requestJoin, groupKey, await issuer.invite('dave'));
  const joined = await wiped(scheme.finishJoin, pending, await wiped(issuer.issue, request));
  const nextKey = await wiped((leakedKey) => issuer.revoke({ leakedKey }), members.alice);
  const made = wiped(scheme.signer, await wiped(scheme.updateKey, joined, nextKey)).sign('m', { scope: 's' });
  const opened = await wiped((value, message, scope) => opener.open(value, message, { scope }), made, 'm', 's');
  const verifier = wiped(scheme.verifier, nextKey);
  expect([opened.name, verifier.verify(made, 'm', { scope: 's' }), verifier.verify(signature, 'm')]).toEqual([
    'dave',
    true,
    false,
  ]);

  const names = ['bob'];
  const revoking = other.revoke({ names });
  names[0] = 'nobody';
  expect(scheme.verifier(await revoking).verify(group.sign('bob', 'm'), 'm')).toBe(false);
});

test('verifyMany takes items from one reused buffer, across batches', () => {
  const bad = [0, 255, 256, 299];
  function* items() {
    const buffer = new Uint8Array(signature.length);
    for (let i = 0; i < 300; i++) {
      buffer.set(bad.includes(i) ? flipped(signature, signature.length - 1) : signature);
      yield { signature: buffer, message: 'm' };
    }
  }
  expect(verifier.verifyMany(items())).toEqual(Array.from({ length: 300 }, (_, i) => !bad.includes(i)));
});
