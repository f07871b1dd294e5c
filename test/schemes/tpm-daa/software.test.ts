// The issuer, software members and the verifier.
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ecdaa } from '../../../src/entries/ecdaa.js';
import { digest, inspect, memoryStore, toText } from '../../../src/entries/index.js';
import { tpmDaa } from '../../../src/entries/tpm-daa.js';
import { scopeReader } from '../../../src/schemes/tpm-daa/binding.js';
import { readHeld, writeHeld } from '../../../src/schemes/tpm-daa/member-key.js';
import { loadSetting } from '../../../src/schemes/tpm-daa/setting.js';
import { integer } from '../../math/curves/engines.js';
import { BACKENDS, codeOf, errorOf, flipped, hex, seeded } from '../../support/basics.js';
import { collect } from '../../support/group.js';
import {
  baseOf,
  cat,
  encode,
  Point,
  p,
  pointAt,
  q,
  requestWith,
  signWith,
  strayOfTwist,
  verifies,
  word,
} from './plain.js';
import { createGroup, MESSAGE, POLL } from './support.js';

const over = (bytes, at, part) => cat(bytes.subarray(0, at), part, bytes.subarray(at + part.length));

test.each(BACKENDS)('on %s a member joins, signs, is revoked, and the others go on', async (backend) => {
  const { scheme, issuer, groupKey, issuerKey, verifier, join } = await createGroup({ backend });
  const invitation = await issuer.invite('ada');
  const { request, pending } = await scheme.requestJoin(groupKey, invitation);
  const response = await issuer.issue(request);
  const [ada, bob] = [await scheme.finishJoin(pending, response), await join('bob')];
  const [plain, scoped] = [undefined, POLL].map((context) => scheme.signer(ada).sign(MESSAGE, context));
  const values = [issuerKey, groupKey, invitation, request, response, plain, scoped];
  expect(values.map(({ length }) => length)).toEqual([64, 354, 32, 161, 324, 356, 421]);
  expect([scheme.name, scheme.suite, scheme.backend, inspect(ada).kind]).toEqual([
    'tpm-daa',
    'bn-p256',
    backend,
    'member-key',
  ]);
  expect(verifies(groupKey, scoped, MESSAGE, POLL.scope)).toBe(true);
  expect([verifier.check(plain, MESSAGE), verifier.check(scoped, MESSAGE, POLL)]).toEqual([
    {},
    { tag: hex(scoped.subarray(356)) },
  ]);

  const nextKey = await issuer.revoke({ names: ['bob'] });
  const next = scheme.verifier(nextKey);
  const updated = await scheme.updateKey(ada, nextKey, await issuer.refresh('ada'));
  expect(next.verify(scheme.signer(bob).sign(MESSAGE), MESSAGE)).toBe(false);
  expect(next.verify(plain, MESSAGE)).toBe(false);
  expect(next.check(scheme.signer(updated).sign('m', POLL), 'm', POLL)).toEqual(verifier.check(scoped, MESSAGE, POLL));
  expect(await codeOf(() => issuer.refresh('bob'))).toBe('revoked');
  expect((await collect(issuer.members())).sort((a, b) => a.name.localeCompare(b.name))).toEqual([
    { name: 'ada', identity: scheme.identity(updated), revoked: false },
    { name: 'bob', identity: scheme.identity(bob), revoked: true },
  ]);
});

describe('signatures', async () => {
  const { scheme, issuer, groupKey, issuerKey, verifier, join } = await createGroup();
  const [ada, bob] = [await join('ada'), await join('bob')];
  const signer = scheme.signer(ada);
  const [plain, scoped] = [signer.sign(MESSAGE), signer.sign(MESSAGE, POLL)];
  const tagOf = (key, scope) => verifier.check(scheme.signer(key).sign('m', { scope }), 'm', { scope }).tag;

  test('share no field without a scope, and a tag only within one member and scope', () => {
    const again = signer.sign(MESSAGE);
    for (const at of [0, 32, 65, 130, 195, 260, 324])
      expect(again.subarray(at, at + 32)).not.toEqual(plain.subarray(at, at + 32));
    expect(new Set([tagOf(ada, 'a'), tagOf(ada, 'a'), tagOf(ada, 'b'), tagOf(bob, 'a')]).size).toBe(3);
  });

  test('fail for a change to any field, the message, the scope or the group', async () => {
    const changed = [0, 32, 64, 96, 129, 161, 194, 226, 259, 291, 324, 356, 388].map((at) => flipped(scoped, at));
    const negated = [64, 129, 194, 259, 356].map((at) => over(scoped, at, encode(pointAt(scoped, at).negate())));
    const items = [
      ...[...changed, ...negated, scoped.subarray(1), cat(scoped, [0]), plain].map((signature) => ({
        signature,
        ...POLL,
      })),
      ...[{ message: 'other', ...POLL }, { scope: 'other' }, {}],
    ].map((item) => ({ signature: scoped, message: MESSAGE, ...item }));
    expect(items.filter(({ signature, message, scope }) => verifier.verify(signature, message, { scope }))).toEqual([]);
    expect(verifier.verifyMany(items)).not.toContain(true);
    expect((await createGroup()).verifier.verify(plain, MESSAGE)).toBe(false);
  });

  test('have one encoding', async () => {
    const reasons = [
      [over(plain, 0, word(q)), /not reduced/],
      [over(plain, 32, word(q)), /not reduced/],
      [over(plain, 64, cat([4], word(p + 1n), word(2n))), /not reduced/],
      [over(plain, 64, [6]), /start with 04/],
      [over(plain, 64, encode(Point.ZERO)), /identity/],
    ];
    for (const [signature, reason] of reasons)
      expect((await errorOf(() => verifier.check(signature, MESSAGE))).message).toMatch(reason);
  });

  test('need both pairing equations, and commitments other than the identity', () => {
    const { secretKey, credential } = scheme.exportKey(ada);
    const [f, x] = [secretKey, issuerKey.subarray(0, 32)].map(integer);
    const [A, B, C, D] = [0, 65, 130, 195].map((at) => pointAt(credential, at));
    const other = A.double();
    const signatures = [
      signWith(f, [A, B, C], MESSAGE, { n: word(5n) }),
      signWith(f, [other, B, other.add(D).multiply(x)], MESSAGE),
      signWith(f, [A, B, C.double()], MESSAGE),
      signWith(f, [A, B, C], MESSAGE, { r: 0n }),
      signWith(f, [Point.ZERO, Point.ZERO, Point.ZERO], MESSAGE),
    ];
    expect(signatures.map((signature) => verifier.verify(signature, MESSAGE))).toEqual([
      true,
      false,
      false,
      false,
      false,
    ]);
    // Two whose errors cancel in a sum without weights.
    const pair = [C.add(A), C.subtract(A)].map((T) => signWith(f, [A, B, T], MESSAGE));
    expect(verifier.verifyMany([plain, ...pair].map((signature) => ({ signature, message: MESSAGE })))).toEqual([
      true,
      false,
      false,
    ]);
  });

  test('under a scope do not pass for ones without, and no signer makes such a one', async () => {
    const [c, s] = [0, 32].map((at) => integer(scoped.subarray(at, at + 32)));
    const [J, K] = [baseOf(POLL.scope), pointAt(scoped, 356)];
    const message = cat(...[J.multiply(s).subtract(K.multiply(c)), J, K].map(encode), POLL.scope, MESSAGE);
    expect(verifies(groupKey, scoped.subarray(0, 356), message)).toBe(true);
    expect(verifier.verify(scoped.subarray(0, 356), message)).toBe(false);
    expect(await codeOf(() => signer.sign(message))).toBe('invalid-argument');
    expect(verifier.verify(signer.sign(message, POLL), message, POLL)).toBe(true);
    expect(verifier.verify(signer.sign(flipped(message, 190)), flipped(message, 190))).toBe(true);
  });

  test('cannot be made of a join request, by an issuer who picks its nonce', async () => {
    const { request } = await scheme.requestJoin(groupKey, Buffer.from(MESSAGE));
    const [x, y] = [0, 32].map((at) => integer(issuerKey.subarray(at, at + 32)));
    const [R, Q] = [Point.BASE.multiply(Point.Fn.inv(y)), pointAt(request, 0)];
    const points = [R, Point.BASE, R.add(Q).multiply(x), Q].map(encode);
    const signature = cat(request.subarray(65, 129), ...points, request.subarray(129));
    expect(verifies(groupKey, signature, MESSAGE)).toBe(true);
    expect(await codeOf(() => verifier.check(signature, MESSAGE))).toBe('invalid-signature');
  });

  test('cover long and empty messages, and scopes that no TPM takes', () => {
    for (const [message, scope] of [[seeded(1)(100_000), 'x'.repeat(4096)], ['']]) {
      const signature = signer.sign(message, { scope });
      expect([verifier.verify(signature, message, { scope }), verifies(groupKey, signature, message, scope)]).toEqual([
        true,
        true,
      ]);
    }
  });

  test('never have a nonce that starts with a zero, as no TPM has', async () => {
    const [random, nonces] = [seeded(2), [new Uint8Array(32), word(1n << 247n), word(1n << 248n)]];
    const own = await tpmDaa({ unsafeRandom: (length) => (length === 32 ? nonces.shift() : random(length)) });
    expect(own.signer(ada).sign('m').subarray(324)).toEqual(word(1n << 248n));
  });

  test('take each coupon once, and a scoped one only in its scope', async () => {
    const own = scheme.signer(ada);
    await own.precompute(2);
    await own.precompute(1, POLL);
    const items = ['other', undefined, undefined, 'poll', 'poll'].map((scope) => {
      return { signature: own.sign('m', { scope }), message: 'm', scope, left: own.coupons };
    });
    expect(items.map(({ left }) => left)).toEqual([2, 1, 1, 0, 0]);
    expect(verifier.verifyMany(items)).toEqual(Array(5).fill(true));
    expect(new Set(items.map(({ signature }) => hex(signature.subarray(64, 129)))).size).toBe(5);
  });

  test('of a leaked key are refused, in each form of the key and as a scope recurs', async () => {
    const { secretKey } = scheme.exportKey(ada);
    const others = Array.from({ length: 40 }, (_, i) => word(q - 1n - BigInt(i)));
    const good = scheme.signer(bob).sign(MESSAGE, POLL);
    for (const leaked of [secretKey, hex(secretKey), `0x${hex(secretKey)}\r\n`, ada, toText(ada)]) {
      const listing = scheme.verifier(groupKey, { leakedKeys: [...others, leaked] });
      expect(await codeOf(() => listing.check(plain, MESSAGE))).toBe('revoked');
      for (let i = 0; i < (leaked === ada ? 8 : 1); i++) {
        expect([scoped, good].map((signature) => listing.verify(signature, MESSAGE, POLL))).toEqual([false, true]);
      }
    }
  });

  test('with a blocked tag are refused, and so are those that show none', () => {
    const blocking = scheme.verifier(groupKey, { blockedTags: [tagOf(ada, 'poll').toUpperCase()] });
    const items = [
      { signature: scoped, ...POLL },
      { signature: plain },
      { signature: scheme.signer(bob).sign(MESSAGE, POLL), ...POLL },
    ];
    const verdicts = blocking.checkMany(items.map((item) => ({ ...item, message: MESSAGE })));
    expect(verdicts.map(({ error, tag }) => error?.code ?? tag)).toEqual([
      'revoked',
      'invalid-signature',
      tagOf(bob, 'poll'),
    ]);
  });

  test('of any type give a verdict, and an iterator may reuse its buffers', () => {
    for (const signature of [undefined, null, 7, {}, '', 'zz', new Uint8Array(1 << 24)]) {
      expect([verifier.verify(signature, MESSAGE), ...verifier.verifyMany([{ signature, message: MESSAGE }])]).toEqual([
        false,
        false,
      ]);
    }
    function* reusing(signature, message) {
      yield { signature, message };
      message[0] ^= 1;
      yield { signature, message };
      signature.fill(0);
    }
    expect(verifier.verifyMany(reusing(plain.slice(), Buffer.from(MESSAGE)))).toEqual([true, false]);
  });

  test('a scope whose hash is not below q is refused', async () => {
    // Finding one takes 2⁴⁶ hashes, so here the order is small.
    const setting = await loadSetting({});
    const scopeIn = scopeReader({ ...setting, Fr: { ...setting.Fr, reduce: (x) => setting.Fr.reduce(x.subarray(1)) } });
    expect(await codeOf(() => scopeIn(POLL))).toBe('invalid-argument');
  });

  test("a caller's mistakes are named", async () => {
    const foreign = await (await ecdaa({ curve: 'bn254' })).setup({ store: memoryStore() });
    const { secretKey, credential } = scheme.exportKey(ada);
    const hashed = await digest(MESSAGE);
    const mistakes = [
      [() => signer.sign(hashed), 'invalid-argument', /no digest/],
      [() => verifier.verify(plain, hashed), 'invalid-argument', /no digest/],
      [() => signer.sign('m', { scope: '' }), 'invalid-argument', /empty/],
      [() => verifier.verify(plain, MESSAGE, { scope: '' }), 'invalid-argument', /empty/],
      [() => signer.sign('m', { scope: 'x'.repeat(4097) }), 'too-large', /4096/],
      [() => verifier.verifyMany([{ signature: plain, message: 'm', scop: 'a' }]), 'invalid-argument', /scop/],
      [() => scheme.verifier(foreign.groupKey), 'malformed', /354 bytes/],
      [() => scheme.verifier(flipped(groupKey, 300)), 'invalid-proof', /group key/],
      [() => scheme.verifier(over(groupKey.subarray(0, 258), 0, strayOfTwist())), 'malformed', /subgroup/],
      [() => scheme.verifier(over(groupKey.subarray(0, 258), 130, new Uint8Array(128))), 'malformed', /identity/],
      [() => scheme.verifier(groupKey, { leakedKeys: [word(q)] }), 'malformed', /leaked key/],
      [() => scheme.verifier(groupKey, { leakedKeys: [flipped(ada, 99)] }), 'malformed', /checksum/],
      [() => scheme.verifier(groupKey, { leakedKeys: secretKey }), 'invalid-argument', /iterable/],
      [() => scheme.verifier(groupKey, { blockedTags: ['ab'.repeat(32)] }), 'invalid-argument', /130/],
      [() => scheme.requestJoin(groupKey.subarray(0, 258), word(1n)), 'malformed', /with its proof/],
      [() => scheme.requestJoin(groupKey, foreign.issuerKey), 'wrong-scheme', /ecdaa/],
      [() => scheme.requestJoin(groupKey, 'a nonce'), 'malformed', /as bytes/],
      [() => scheme.requestJoin(groupKey, ''), 'malformed', /empty/],
      [() => scheme.requestJoin(groupKey, word(1n), { restricted: true }), 'invalid-argument', /send/],
      [() => scheme.requestJoin(groupKey, word(1n), { send: null }), 'invalid-argument', /send/],
      [
        () => issuer.invite('joe', { tpmKey: undefined, endorsementKey: undefined }),
        'invalid-argument',
        /tpmKey is undef/,
      ],
      [() => issuer.invite('joe', { endorsementKey: undefined }), 'invalid-argument', /needs both/],
      [() => scheme.tpmSigner(ada, { send() {} }), 'invalid-argument', /in software/],
      [() => scheme.importKey(groupKey, word(5n), credential), 'invalid-proof', /another secret key/],
      [
        () => scheme.importKey(groupKey, secretKey, over(credential, 130, encode(Point.BASE))),
        'invalid-proof',
        /group key/,
      ],
      [() => scheme.issuer(cat(word(0n), word(1n)), { store: memoryStore() }), 'malformed', /zero/],
      [() => scheme.issuer(issuerKey, { store: memoryStore() }).invite('a'), 'wrong-group', /no group/],
    ];
    for (const [call, code, message] of mistakes) {
      expect(await errorOf(call), `${call}`).toMatchObject({ code, message: expect.stringMatching(message) });
    }
  });
});

test('every call refuses an option that it does not know', async () => {
  const { scheme, store, issuer, groupKey, issuerKey, verifier, join } = await createGroup();
  const [key, bad, send] = [await join('ada'), { colour: 1 }, () => expect.unreachable()];
  const { secretKey, credential } = scheme.exportKey(key);
  const calls = [
    () => tpmDaa(bad),
    () => scheme.setup({ store, ...bad }),
    () => scheme.issuer(issuerKey, { store, ...bad }),
    () => scheme.prepareJoin(groupKey, { send, ...bad }),
    () => scheme.requestJoin(groupKey, word(1n), bad),
    () => scheme.finishJoin(key, key, bad),
    () => scheme.updateKey(key, groupKey, bad),
    () => scheme.updateKey(key, groupKey, undefined, bad),
    () => scheme.importKey(groupKey, secretKey, credential, bad),
    () => scheme.tpmSigner(key, { send, ...bad }),
    () => scheme.verifier(groupKey, bad),
    () => scheme.signer(key).sign('m', bad),
    () => scheme.signer(key).precompute(1, bad),
    () => issuer.revoke({ names: [], ...bad }),
    () => issuer.revoke({ names: [] }, bad),
    () => collect(issuer.members(bad)),
    ...['exportKey', 'identity', 'signer'].map((name) => () => scheme[name](key, bad)),
    ...['verify', 'check'].map((name) => () => verifier[name](key, 'm', bad)),
    ...['verifyMany', 'checkMany'].map((name) => () => verifier[name]([], bad)),
    ...['invite', 'issue', 'refresh', 'pardon'].map((name) => () => issuer[name]('ab', bad)),
    ...['groupKey', 'revision'].map((name) => () => issuer[name](bad)),
  ];
  for (const call of calls) {
    expect(await errorOf(call), `${call}`).toMatchObject({
      code: 'invalid-argument',
      message: expect.stringContaining('"colour"'),
    });
  }
});

describe('joining', () => {
  test('an invitation works as people paste and save it, and a foreign nonce as it stands', async () => {
    const { scheme, issuer, groupKey } = await createGroup();
    const text = (bytes) => Buffer.from(bytes).toString();
    const forms = [
      text,
      hex,
      (x) => ` "${text(x)}"\r\n`,
      (x) => Buffer.from(`\ufeff${text(x)}\n`),
      (x) => Buffer.from(`${hex(x)}\n`),
    ];
    for (const [i, form] of forms.entries()) {
      const { request, pending } = await scheme.requestJoin(`${hex(groupKey)}\n`, form(await issuer.invite(`m${i}`)));
      expect(inspect(await scheme.finishJoin(toText(pending), hex(await issuer.issue(hex(request))))).kind).toBe(
        'member-key',
      );
    }
    const nonce = Buffer.from('ab'.repeat(32));
    const numbers = [word(3n), word(77n)].map((k) => cat(new Uint8Array(16), k));
    const fixed = await tpmDaa({ unsafeRandom: (length) => (length === 32 ? word(1n << 255n) : cat(...numbers)) });
    expect((await fixed.requestJoin(groupKey, nonce)).request).toEqual(requestWith(3n, nonce));
  });

  test('a nonce serves one request, and a key one member', async () => {
    const { issuer } = await createGroup();
    const [first, second] = [await issuer.invite('ada'), await issuer.invite('bob')];
    const request = requestWith(5n, first);
    expect(await codeOf(() => issuer.issue(request, { name: 'bob' }))).toBe('invitation');
    const responses = await Promise.all([issuer.issue(request), issuer.issue(request, { name: 'ada' })]);
    expect(responses[1]).toEqual(responses[0]);
    const refused = [
      [requestWith(6n, first), 'invitation'],
      [requestWith(5n, second), 'duplicate'],
      [requestWith(6n, word(1n)), 'invitation'],
      [requestWith(6n, await (await createGroup()).issuer.invite('bob')), 'invitation'],
      [flipped(requestWith(6n, second), 100), 'invitation'],
      [requestWith(0n, second), 'malformed'],
      [requestWith(6n, second, 0n), 'invalid-proof'],
      [request.subarray(1), 'malformed'],
    ];
    for (const [bytes, code] of refused) expect(await codeOf(() => issuer.issue(bytes))).toBe(code);
    expect(await issuer.issue(requestWith(6n, second))).toHaveLength(324);
    await issuer.revoke({ names: ['bob'] });
    expect(await issuer.issue(request)).toEqual(responses[0]);
  });

  /** A group whose store's lists of nonces go through `listing`. */
  function groupListing(listing) {
    const store = memoryStore();
    const list = (prefix) => (prefix.includes('/nonce/') ? listing(store.list(prefix)) : store.list(prefix));
    return createGroup({}, { ...store, list });
  }

  test('a request is tried only against unused invitations, and a repeated one against none', async () => {
    const listed = [];
    const { issuer } = await groupListing(async function* (entries) {
      const all = await collect(entries);
      listed.push(all.length);
      yield* all;
    });
    const requests = [requestWith(5n, await issuer.invite('ada')), requestWith(6n, await issuer.invite('bob'))];
    for (const request of [...requests, ...requests]) await issuer.issue(request);
    expect(listed).toEqual([2, 1]);
    expect(await codeOf(() => issuer.issue(requests[0], { name: 'bob' }))).toBe('invitation');
  });

  test('a request gets its answer if a twin uses the invitation while it looks for that', async () => {
    let [meanwhile, twin] = [undefined, undefined];
    const { issuer } = await groupListing(async function* (entries) {
      const run = meanwhile;
      meanwhile = undefined;
      twin ??= await run?.();
      yield* entries;
    });
    const request = requestWith(5n, await issuer.invite('ada'));
    meanwhile = () => issuer.issue(request);
    expect(await issuer.issue(request)).toEqual(twin);
  });

  test('a request is tried against 10,000 invitations at most', async () => {
    let tries = 0;
    const { issuer } = await groupListing(async function* (entries) {
      const [entry] = await collect(entries);
      while (++tries < 20_000) yield entry;
    });
    await issuer.invite('ada');
    const { code, message } = await errorOf(() => issuer.issue(requestWith(5n, word(1n))));
    expect([code, message.includes('{ name }'), tries]).toEqual(['too-large', true, 10_001]);
  });

  test('an invitation expires, is cancelled by a revocation, and does not show in the store', async () => {
    const { issuer, store } = await createGroup();
    const invitations = [
      await issuer.invite('ada', { ttlMs: 60_000 }),
      await issuer.invite('bob'),
      await issuer.invite('eve'),
    ];
    const stored = (await collect(store.list(''))).map(([key, value]) => key + hex(value)).join();
    expect(invitations.filter((nonce) => stored.includes(hex(nonce)))).toEqual([]);
    await issuer.revoke({ names: ['bob'] });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
    onTestFinished(() => void vi.useRealTimers());
    for (const nonce of invitations.slice(0, 2))
      expect(await codeOf(() => issuer.issue(requestWith(5n, nonce)))).toBe('invitation');
    expect(await issuer.issue(requestWith(5n, invitations[2]))).toHaveLength(324);
  });

  test('a member refuses a credential that is altered, for another, or of another revision', async () => {
    const { scheme, issuer, groupKey, join } = await createGroup();
    await Promise.all([join('bob'), join('eve')]);
    const { request, pending } = await scheme.requestJoin(groupKey, await issuer.invite('ada'));
    const nextKey = await issuer.revoke({ names: ['eve'] });
    const response = await issuer.issue(request);
    const finish = (bytes, key = nextKey) => scheme.finishJoin(pending, bytes, { groupKey: key });
    const moved = [0, 65, 130, 195].map((at) => over(response, at, encode(pointAt(response, at).double())));
    for (const bytes of [...moved, flipped(response, 270), flipped(response, 300), await issuer.refresh('bob')]) {
      expect(await codeOf(() => finish(bytes))).toBe('invalid-proof');
    }
    expect((await errorOf(() => scheme.finishJoin(pending, response))).message).toContain('{ groupKey }');
    expect(await codeOf(async () => finish(response, (await createGroup()).groupKey))).toBe('wrong-group');
    expect(scheme.verifier(nextKey).verify(scheme.signer(await finish(response)).sign('m'), 'm')).toBe(true);
  });
});

describe('revoking', () => {
  test('by name, leaked key and loss each gives a new group key, which other issuers see', async () => {
    const { scheme, store, issuer, issuerKey, groupKey, join } = await createGroup();
    const [ada, bob, eve] = [await join('ada'), await join('bob'), await join('eve'), await join('joe')];
    const keys = [groupKey];
    const leakedKey = scheme.exportKey(bob).secretKey;
    for (const target of [{ names: ['joe'], ban: true }, { leakedKey }, { leakedKey: eve }, { lost: true }]) {
      keys.push(await issuer.revoke(target));
    }
    const other = scheme.issuer(hex(issuerKey), { store });
    expect([new Set(keys.map(hex)).size, await other.revision()]).toEqual([5, 4]);
    expect(await Promise.all(keys.map((_, revision) => other.groupKey({ revision })))).toEqual(keys);
    expect(await other.revoke({ leakedKey })).toEqual(keys[4]);
    expect((await collect(other.members())).filter(({ revoked }) => !revoked).map(({ name }) => name)).toEqual(['ada']);
    expect(await codeOf(() => other.revoke({ leakedKey: word(5n) }))).toBe('unknown-member');
    expect(await codeOf(async () => other.revoke({ leakedKey: await (await createGroup()).join('ada') }))).toBe(
      'wrong-group',
    );
    expect(await codeOf(() => scheme.setup({ store, issuerKey }))).toBe('duplicate');

    const refresh = await other.refresh('ada');
    expect(await scheme.updateKey(ada, groupKey)).toEqual(ada);
    expect(await codeOf(() => scheme.updateKey(ada, keys[4]))).toBe('stale-key');
    expect(await codeOf(() => scheme.updateKey(ada, keys[3], refresh))).toBe('invalid-proof');
    expect(await codeOf(() => scheme.updateKey(bob, keys[4], refresh))).toBe('invalid-proof');
    const signature = scheme.signer(await scheme.updateKey(ada, keys[4], refresh)).sign('m');
    expect(keys.map((key) => scheme.verifier(key).verify(signature, 'm'))).toEqual([false, false, false, false, true]);

    expect(await codeOf(() => other.invite('joe', { newIdentity: true }))).toBe('revoked');
    await other.pardon('joe');
    expect(await codeOf(() => other.invite('joe'))).toBe('invalid-argument');
    expect(
      scheme.verifier(keys[4]).verify(scheme.signer(await join('joe', {}, { newIdentity: true })).sign('m'), 'm'),
    ).toBe(true);
  });

  test("a leaked key revokes the holder of its secret, whoever's public value it shows", async () => {
    const { issuer, join } = await createGroup();
    const setting = await loadSetting({});
    const [ada, eve] = [await join('ada'), await join('eve')].map((key) => readHeld(setting, 'member-key', key));
    const revoke = (fields) =>
      issuer.revoke({ leakedKey: writeHeld(setting, 'member-key', { ...eve, Q: ada.Q, ...fields }) });
    expect((await errorOf(() => revoke({ secret: cat(), template: word(1n) }))).message).toContain('by name');
    await revoke({});
    expect((await collect(issuer.members())).filter(({ revoked }) => revoked).map(({ name }) => name)).toEqual(['eve']);
  });

  test('after a backup is restored, the advice shuts out everyone who was revoked or lost', async () => {
    const { scheme, store, issuer, issuerKey, join } = await createGroup();
    const [ada] = [await join('ada'), await join('bob')];
    const backup = new Set((await collect(store.list(''))).map(([key]) => key));
    const published = await issuer.revoke({ names: ['bob'] });
    const late = await join('eve');
    for (const [key, value] of await collect(store.list(''))) if (!backup.has(key)) await store.remove(key, value);
    expect(await errorOf(() => issuer.invite('joe'))).toMatchObject({
      code: 'unavailable',
      message: expect.stringContaining('{ lost: true }'),
    });

    const restarted = scheme.issuer(issuerKey, { store });
    await restarted.revoke({ names: ['bob'] });
    const groupKey = await restarted.revoke({ lost: true });
    expect(await restarted.groupKey({ revision: 1 })).not.toEqual(published);
    const keys = [await scheme.updateKey(ada, groupKey, await restarted.refresh('ada')), late];
    expect(keys.map((key) => scheme.verifier(groupKey).verify(scheme.signer(key).sign('m'), 'm'))).toEqual([
      true,
      false,
    ]);
  });
});
