// RFC 9577, RFC 9578 and the draft on batches, byte for byte.
import { constants, createHash, createPublicKey, publicDecrypt } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { privacyPass } from '../../../src/entries/privacy-pass.js';
import { Input, readChallenge, writeChallenge } from '../../../src/schemes/privacy-pass/wire.js';
import { BACKENDS, codeOf, errorOf, hex, seeded, unhex } from '../../support/basics.js';
import { describeShared, vectors } from '../../support/shared.js';
import { base64, joined, KITS } from './support.js';

const read = (name, count) => {
  const cases = vectors(`privacy-pass/${name}`);
  expect(cases).toHaveLength(count);
  return cases;
};
const sha = (bits, ...parts) =>
  createHash(`sha${bits}`)
    .update(joined(...parts))
    .digest();
const text = (digits) => Buffer.from(digits, 'hex').toString();

/** Both types, drawing what `draws` holds before anything else. */
async function scripted(backend) {
  const [draws, more] = [[], seeded('vectors')];
  const unsafeRandom = (length) => (draws.length > 0 ? unhex(draws.shift().padStart(2 * length, '0')) : more(length));
  const [one, two] = await Promise.all([1, 2].map((type) => privacyPass({ type, backend, unsafeRandom })));
  return { draws, 1: one, 2: two };
}

/** The salt of a type 2 token, from its PSS encoding. */
function saltOf({ pkS, token }) {
  const key = createPublicKey({ key: Buffer.from(pkS, 'hex').subarray(-270), format: 'der', type: 'pkcs1' });
  const encoded = publicDecrypt({ key, padding: constants.RSA_NO_PADDING }, unhex(token).subarray(98));
  const mask = joined(...[0, 1, 2, 3, 4].map((i) => sha(384, encoded.subarray(207, 255), [0, 0, 0, i])));
  return hex(encoded.subarray(159, 207).map((byte, i) => byte ^ mask[159 + i]));
}

const secretOf = (type, { skS }) => (type === 1 ? skS : text(skS));
const drawsOf = (type, v) => (type === 1 ? [v.nonce, v.blind] : [v.nonce, v.salt ?? saltOf(v), v.blind]);
/** A proof is random, so only the points of type 1 repeat. */
const fixedPart = (type, response) => hex(type === 1 ? response.subarray(0, -96) : response);

describeShared('Privacy Pass vectors', () => {
  test('challenges', async () => {
    const cases = read('challenges', 6);
    const grease = cases.pop();
    for (const v of cases) {
      const origins = v.origin_info ? text(v.origin_info).split(',') : [];
      const fields = { issuerName: text(v.issuer_name), origins, context: unhex(v.redemption_context) };
      const challenge = KITS[1].pp.challenge(fields);
      const input = { type: 2, nonce: unhex(v.nonce), digest: sha(256, challenge), keyId: unhex(v.token_key_id) };
      expect(hex(Input.encode(input))).toBe(v.token_authenticator_input);
      expect(readChallenge(2, challenge)).toEqual(fields);
    }
    for (const { originWith } of KITS) {
      const header = `PrivateToken token="${base64(unhex(grease.token_authenticator_input))}"`;
      expect(await codeOf(() => originWith().redeem(header))).toBe('wrong-scheme');
    }
  });

  test.each(KITS)('headers, for type $type', ({ pp, type }) => {
    for (const { header, challenges } of read('headers', 3)) {
      const found = pp.readChallenges(header).map(({ challenge, publicKey, maxAge }) => ({
        ...{ 'token-type': type, 'token-key': hex(publicKey), 'max-age': maxAge, 'token-challenge': hex(challenge) },
      }));
      expect(found).toEqual(challenges.filter((entry) => entry['token-type'] === type));
    }
  });

  describe.each(BACKENDS)('on %s', (backend) => {
    test.each([1, 2])('type %i', async (type) => {
      const { draws, [type]: pp } = await scripted(backend);
      for (const v of read(`type${type}`, 5)) {
        const [secretKey, challenge] = [secretOf(type, v), unhex(v.token_challenge)];
        expect(hex(pp.publicKey(secretKey))).toBe(v.pkS);
        expect(writeChallenge(type, readChallenge(type, challenge))).toEqual(challenge);
        draws.push(...drawsOf(type, v));
        const { request, state } = pp.request(challenge, v.pkS);
        expect(hex(request)).toBe(v.token_request);
        const response = await pp.issuer([secretKey]).issue(request);
        expect(fixedPart(type, response)).toBe(fixedPart(type, unhex(v.token_response)));
        for (const either of [response, v.token_response]) expect(hex(pp.finalize(state, either))).toBe(v.token);
        expect(pp.verify(type === 1 ? v.skS : v.pkS, v.token, challenge)).toBe(true);
      }
    });

    test('amortized batches', async () => {
      const { draws, 1: pp } = await scripted(backend);
      for (const v of read('amortized-type1', 10)) {
        draws.push(...v.nonces.flatMap((nonce, i) => [nonce, v.blinds[i]]));
        const { request, state } = pp.requestAmortized(v.token_challenge, v.pkS, v.nonces.length);
        expect(hex(request)).toBe(v.token_request);
        const response = await pp.issuer([v.skS]).issue(request, { batch: 'amortized' });
        expect(fixedPart(1, response)).toBe(fixedPart(1, unhex(v.token_response)));
        for (const either of [response, v.token_response]) {
          expect(pp.finalizeAmortized(state, either).map(hex)).toEqual(v.tokens);
        }
      }
    });

    test('generic batches', async () => {
      const types = await scripted(backend);
      for (const { issuance, token_request, token_response } of read('generic', 8).slice(0, -1)) {
        const items = issuance.map((v) => {
          const type = Number(v.type);
          types.draws.push(...drawsOf(type, v));
          return { type, secretKey: secretOf(type, v), ...types[type].request(v.token_challenge, v.pkS) };
        });
        const batch = types[1].joinRequests(items.map(({ request }) => request));
        expect(hex(batch)).toBe(token_request);
        const [head, ...tail] = new Map(items.map((item) => [item.secretKey, item])).values();
        const others = tail.map(({ type, secretKey }) => types[type].issuer([secretKey]));
        const response = await types[head.type].issuer([head.secretKey], { others }).issue(batch, { batch: 'generic' });
        expect(response).toHaveLength(token_response.length / 2);
        for (const either of [response, token_response]) {
          const responses = types[2].splitResponses(batch, either);
          const tokens = items.map(({ type, state }, i) => hex(types[type].finalize(state, responses[i])));
          expect(tokens).toEqual(issuance.map(({ token }) => token));
        }
      }
    });
  });

  test('type 5 is not offered: its 21 cases are refused as an unknown type, also inside a generic batch', async () => {
    const { pp, issuer, key, publicKey } = KITS[0];
    const refuses = async (call) =>
      expect(await errorOf(call)).toMatchObject({ code: 'wrong-scheme', message: expect.stringContaining('type 5') });
    for (const v of read('type5', 10)) {
      await refuses(() => pp.request(v.token_challenge, publicKey));
      await refuses(() => issuer.issue(v.token_request));
      expect(pp.verify(key, v.token, v.token_challenge)).toBe(false);
    }
    for (const v of read('amortized-type5', 10))
      await refuses(() => issuer.issue(v.token_request, { batch: 'amortized' }));
    await refuses(() => issuer.issue(read('generic', 8).at(-1).token_request, { batch: 'generic' }));
  });
});
