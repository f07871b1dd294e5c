// What the steps must reject: messages, keys, batches and options.
import { constants, createPrivateKey, createPublicKey, generateKeyPairSync, sign } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { privacyPass } from '../../../src/entries/privacy-pass.js';
import { sha256 } from '../../../src/hash/sha256.js';
import { codeOf, errorOf, flipped, hex, seeded, unhex } from '../../support/basics.js';
import { base64, joined, KITS, NAMES } from './support.js';

const [ONE, TWO] = KITS;
const P = `${'ff'.repeat(31)}feffffffff0000000000000000ffffffff`;
const Q = `${'ff'.repeat(24)}c7634d81f4372ddf581a0db248b0a77aecec196accc52973`;
const misfits = (bytes) => [new Uint8Array(), bytes.subarray(0, 1), bytes.subarray(0, -1), joined(bytes, [0])];

describe.each(KITS)('type $type', ({ type, pp, issuer, key, secretKey, publicKey, second, challenge, tokenFor }) => {
  test('bytes that are missing or left over', async () => {
    const { request, state } = pp.request(challenge, publicKey);
    const response = await issuer.issue(request);
    const token = pp.finalize(state, response);
    for (const bad of misfits(challenge)) expect(await codeOf(() => pp.request(bad, publicKey))).toBe('malformed');
    for (const bad of misfits(request)) expect(await codeOf(() => issuer.issue(bad))).toBe('malformed');
    for (const bad of misfits(response)) expect(await codeOf(() => pp.finalize(state, bad))).toBe('malformed');
    for (const bad of misfits(state)) expect(await codeOf(() => pp.finalize(bad, response))).toBe('malformed');
    for (const bad of misfits(token)) expect(pp.verify(key, bad, challenge)).toBe(false);
  });

  test('values in hex, or in views at an offset, mean the same', async () => {
    const inside = (bytes) => Buffer.from(joined([1, 2, 3], bytes, [4])).subarray(3, -1);
    for (const form of [hex, inside]) {
      const { request, state } = pp.request(form(challenge), form(publicKey));
      const token = pp.finalize(form(state), form(await pp.issuer([form(secretKey)]).issue(form(request))));
      expect(pp.verify(form(key), form(token), form(challenge))).toBe(true);
    }
    for (const text of [`${base64(publicKey)}\r\n`, Buffer.from(`${hex(publicKey)}\n`)]) {
      expect(pp.verify(key, await tokenFor(challenge, { publicKey: text }), challenge)).toBe(true);
    }
  });

  test('another type, an empty issuer, or a context of 31 bytes', async () => {
    const other = KITS[2 - type];
    expect(await codeOf(() => pp.request(other.challenge, publicKey))).toBe('wrong-scheme');
    expect(await codeOf(() => issuer.issue(other.pp.request(other.challenge, other.publicKey).request))).toBe(
      'stale-key',
    );
    expect(await codeOf(() => issuer.issue(pp.request(challenge, publicKey).request.with(1, 3)))).toBe('wrong-scheme');
    expect(pp.verify(key, await other.tokenFor(other.challenge), challenge)).toBe(false);
    const said = async (...parts) => (await errorOf(() => pp.request(joined([0, type], ...parts), publicKey))).message;
    expect(await said([0, 0, 0, 0, 0])).toMatch(/no issuer/);
    expect(await said([0, 1, 97, 31], new Uint8Array(31), [0, 0])).toMatch(/31 bytes/);
  });

  test('a request for another key, and a response to another request or under another key', async () => {
    const [mine, other] = [pp.request(challenge, publicKey), pp.request(challenge, publicKey)];
    expect(await codeOf(() => pp.issuer([second.secretKey]).issue(mine.request))).toBe('stale-key');
    expect(await codeOf(async () => pp.finalize(mine.state, await issuer.issue(other.request)))).toBe('invalid-proof');
    const marked = async () => issuer.issue(mine.request.with(2, sha256(second.publicKey)[31]));
    expect(await codeOf(async () => pp.finalize(mine.state, await marked()))).toMatch(/invalid-proof|malformed/);
  });

  test('a token with any field changed, or for another key or challenge', async () => {
    const token = await tokenFor(challenge);
    expect(pp.verify(key, token, challenge)).toBe(true);
    for (const at of [1, 2, 34, 66, 98, token.length - 1])
      expect(pp.verify(key, flipped(token, at), challenge)).toBe(false);
    expect(pp.verify(second.key, token, challenge)).toBe(false);
    expect(pp.verify(key, token, pp.challenge({ ...NAMES, origins: [] }))).toBe(false);
  });

  test('the wrong half of a key pair', async () => {
    expect(await codeOf(() => pp.issuer([publicKey]))).toBe('wrong-kind');
    expect(await codeOf(() => pp.request(challenge, secretKey))).toBe('wrong-kind');
    expect(await codeOf(() => pp.verify(type === 1 ? publicKey : secretKey, '', challenge))).toBe('wrong-kind');
    expect(await codeOf(() => pp.issuer(secretKey))).toBe('invalid-argument');
    expect(await codeOf(() => pp.issuer([]))).toBe('invalid-argument');
  });

  test('keygen draws again while the last byte of the id is taken, and an issuer refuses such a pair', async () => {
    const drawn = async (options?) => (await privacyPass({ type, unsafeRandom: seeded('keys') })).keygen(options);
    const first = await drawn();
    expect([first.publicKey.length, pp.publicKey(first.secretKey)]).toEqual([[49, 342][type - 1], first.publicKey]);
    const next = await drawn({ avoid: [first.publicKey] });
    expect(sha256(next.publicKey)[31]).not.toBe(sha256(first.publicKey)[31]);
    expect((await errorOf(() => pp.issuer([secretKey, hex(secretKey)]))).message).toMatch(/same byte/);
  });

  test('every call refuses an option that it does not know', async () => {
    const [typo, store] = [{ typo: 1 }, memoryStore()];
    const origin = pp.origin({ ...NAMES, keys: [key], store });
    const client = pp.client({ issuers: ['issuer.example'], store });
    const calls = [
      ...[() => privacyPass({ type, ...typo }), () => pp.keygen(typo), () => pp.publicKey(secretKey, typo)],
      ...[
        () => pp.challenge({ ...NAMES, ...typo }),
        () => pp.readChallenges('', typo),
        () => pp.authorization('', typo),
      ],
      ...[
        () => pp.request(challenge, publicKey, typo),
        () => pp.finalize('', '', typo),
        () => pp.verify(key, '', '', typo),
      ],
      ...[() => pp.requestAmortized('', '', 1, typo), () => pp.finalizeAmortized('', '', typo)],
      ...[() => pp.joinRequests([], typo), () => pp.splitResponses('', '', typo), () => pp.directory('', typo)],
      ...[
        () => pp.issuer([secretKey], typo),
        () => pp.issuer([{ key: secretKey, ...typo }]),
        () => issuer.issue('', typo),
      ],
      ...[() => pp.origin({ ...NAMES, keys: [key], store, ...typo }), () => origin.guard(() => {}, typo)],
      ...[() => origin.challenge(typo), () => origin.redeem('', typo), () => client.forget(typo)],
      ...[
        () => pp.client({ issuers: [], store, ...typo }),
        () => pp.client({ issuers: [{ url: 'a', ...typo }], store }),
      ],
    ];
    for (const call of calls) {
      expect(await errorOf(call), `${call}`).toMatchObject({
        code: 'invalid-argument',
        message: expect.stringContaining('"typo"'),
      });
    }
  });
});

test('the type must be named', async () => {
  for (const options of [undefined, {}, { type: 5 }, { type: '1' }]) {
    expect((await errorOf(() => privacyPass(options))).message).toMatch(/type must be 1 or 2/);
  }
});

test('type 1: points, scalars and keys out of range', async () => {
  const { pp, issuer, challenge, publicKey } = ONE;
  const { request, state } = pp.request(challenge, publicKey);
  const response = await issuer.issue(request);
  const x = hex(publicKey).slice(2);
  for (const point of [`04${x}`, `00${x}`, '00'.repeat(49), `02${P}`, `02${'00'.repeat(47)}01`].map(unhex)) {
    expect(await codeOf(() => pp.request(challenge, point))).toBe('malformed');
    expect(await codeOf(() => issuer.issue(joined(request.subarray(0, 3), point)))).toBe('malformed');
    expect(await codeOf(() => pp.finalize(state, joined(point, response.subarray(49))))).toBe('malformed');
  }
  for (const at of [49, 97]) {
    const beyond = joined(response.subarray(0, at), unhex(Q), response.subarray(at + 48));
    expect(await codeOf(() => pp.finalize(state, beyond))).toBe('malformed');
    expect(await codeOf(() => pp.finalize(state, flipped(response, at + 47)))).toBe('invalid-proof');
  }
  for (const k of ['00'.repeat(48), Q]) expect(await codeOf(() => pp.issuer([k]))).toBe('malformed');
});

describe('type 2', () => {
  const { pp, issuer, challenge, secretKey, publicKey, tokenFor } = TWO;
  const secret = createPrivateKey({ key: Buffer.from(secretKey), format: 'der', type: 'pkcs8' });
  const spki = (key) => new Uint8Array(key.export({ format: 'der', type: 'spki' }));
  const withNulls = spki(createPublicKey({ key: Buffer.from(publicKey), format: 'der', type: 'spki' }));

  test('each of the three forms of a key is read, and has its own id', async () => {
    const forms = [publicKey, withNulls, spki(createPublicKey(secret))];
    expect(forms.map(({ length }) => length)).toEqual([342, 346, 294]);
    for (const form of forms) {
      const { request, state } = pp.request(challenge, form);
      expect(request[2]).toBe(sha256(form)[31]);
      const token = pp.finalize(state, await issuer.issue(request.with(2, sha256(publicKey)[31])));
      expect(forms.map((key) => pp.verify(key, token, challenge))).toEqual(forms.map((key) => key === form));
    }
    expect(pp.publicKey(secret.export({ format: 'pem', type: 'pkcs8' }))).toEqual(publicKey);
  });

  test('another size, other PSS parameters, another exponent, and no SPKI', async () => {
    const changed = (from, to) => hex(publicKey).replace(from, to);
    const short = generateKeyPairSync('rsa', { modulusLength: 1024 });
    const refusals = [
      [spki(short.publicKey), 'wrong-suite'],
      [changed('a203020130', 'a203020100'), 'wrong-scheme'],
      [changed('6503040202', '6503040201'), 'wrong-scheme'],
      [changed(/010001$/, '010003'), 'invalid-argument'],
      [publicKey.subarray(-270), 'malformed'],
    ];
    for (const [key, code] of refusals) expect(await codeOf(() => pp.request(challenge, key))).toBe(code);
    expect(await codeOf(() => pp.issuer([short.privateKey.export({ format: 'der', type: 'pkcs8' })]))).toBe(
      'wrong-suite',
    );
  });

  test('a value that is not below the modulus, and a salt of another length', async () => {
    const n = publicKey.subarray(-261, -5);
    const { request, state } = pp.request(challenge, publicKey);
    expect(await codeOf(() => issuer.issue(joined(request.subarray(0, 3), n)))).toBe('malformed');
    expect(await codeOf(() => pp.finalize(state, n))).toBe('malformed');
    const input = (await tokenFor(challenge)).subarray(0, 98);
    const salted = (saltLength) =>
      sign('sha384', input, { key: secret, padding: constants.RSA_PKCS1_PSS_PADDING, saltLength });
    const verdicts = [salted(48), salted(0), salted(32), n].map((s) =>
      pp.verify(publicKey, joined(input, s), challenge),
    );
    expect(verdicts).toEqual([true, false, false, false]);
  });
});

describe('batches', () => {
  const { pp, issuer, challenge, publicKey, secretKey } = ONE;
  const { request: one } = pp.request(challenge, publicKey);
  const { request: two } = TWO.pp.request(TWO.challenge, TWO.publicKey);
  const [head, point] = [one.subarray(0, 3), one.subarray(3)];

  test.each([
    ['generic', joined([0x40, 52], one), /shortest form/],
    ['generic', joined([0xc0, 0, 0, 0, 0, 0, 0, 52], one), /shortest form/],
    ['generic', joined([0xff, 255, 255, 255, 255, 255, 255, 255], one), /ends too early/],
    ['generic', joined([51], one.subarray(0, -1)), /ends too early/],
    ['generic', joined([52], one, [0]), /follow the end/],
    ['generic', joined([0]), /empty/],
    ['generic', joined([0x40, 104], one, one.with(1, 9)), /type 9/],
    ['generic', pp.joinRequests([one, one, one]), /mostTokens is 2/],
    ['amortized', joined(head, [0x40, 49], point), /shortest form/],
    ['amortized', joined(head, [50], point, [0]), /whole points/],
    ['amortized', joined(head, [0]), /empty/],
    ['amortized', joined(head.with(1, 2), [49], point), /no amortized/],
    ['amortized', joined(head, [0x40, 147], point, point, point), /mostTokens is 2/],
  ])('%s, case %#', async (batch, request, reason) => {
    const small = pp.issuer([secretKey], { mostTokens: 2 });
    expect((await errorOf(() => small.issue(request, { batch }))).message).toMatch(reason);
  });

  test('a generic batch refuses single items, and its response must fit it', async () => {
    const batch = pp.joinRequests([two, one, one.with(3, 4)]);
    const response = await issuer.issue(batch, { batch: 'generic' });
    expect(pp.splitResponses(batch, response).map((item) => item?.length)).toEqual([undefined, 145, undefined]);
    const said = async (...given) => (await errorOf(() => pp.splitResponses(...given))).message;
    expect(await said(batch, response.with(2, 2))).toMatch(/flag 2/);
    expect(await said(pp.joinRequests([two, one]), response)).toMatch(/number or the types/);
    expect(await said(pp.joinRequests([two, two, one]), response)).toMatch(/number or the types/);
  });

  test('an amortized response must have each point, in its place', async () => {
    const { request, state } = pp.requestAmortized(challenge, publicKey, 2);
    const response = await issuer.issue(request, { batch: 'amortized' });
    const [a, b, proof] = [response.subarray(2, 51), response.subarray(51, 100), response.subarray(100)];
    expect(await codeOf(() => pp.finalizeAmortized(state, joined([0x40, 98], b, a, proof)))).toBe('invalid-proof');
    expect(await codeOf(() => pp.finalizeAmortized(state, joined([49], a, proof)))).toBe('malformed');
    expect(await codeOf(() => pp.requestAmortized(challenge, publicKey, 1001))).toBe('too-large');
    expect(await codeOf(() => TWO.pp.requestAmortized(TWO.challenge, TWO.publicKey, 2))).toBe('invalid-argument');
  });
});

test('a secret key of type 1 may be base64, even if that starts as hex does, and damaged hex is not taken for it', async () => {
  const [{ pp, secretKey }] = KITS;
  const text = `0x${base64(secretKey).slice(2)}`;
  const bytes = Buffer.from(text, 'base64url');
  const publicKey = pp.publicKey(bytes);
  for (const given of [text, `"${text}"\r\n`, Buffer.from(`${bytes.toString('base64')}\n`), `0x${hex(bytes)}`]) {
    expect(pp.publicKey(given)).toEqual(publicKey);
  }
  expect(() => pp.publicKey(`${hex(secretKey).slice(1)}g`)).toThrow(/not hex or base64/);
});
