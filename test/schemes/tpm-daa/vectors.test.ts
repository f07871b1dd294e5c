// What xaptum/ecdaa and swtpm wrote, and the signatures that must be refused.
import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { memoryStore } from '../../../src/entries/index.js';
import { tpmDaa } from '../../../src/entries/tpm-daa.js';
import { expectCertified, provenFor } from '../../../src/schemes/tpm-daa/credential.js';
import { proofHolds, requestLayout } from '../../../src/schemes/tpm-daa/proof.js';
import { loadTools } from '../../../src/schemes/tpm-daa/tools.js';
import { Tpm } from '../../../src/schemes/tpm-daa/tpm/connection.js';
import { TpmKey } from '../../../src/schemes/tpm-daa/tpm/key.js';
import { daaTemplate } from '../../../src/schemes/tpm-daa/tpm/templates.js';
import { optionsFor } from '../../math/curves/engines.js';
import { codeOf, hex, unhex } from '../../support/basics.js';
import { describeShared, vectors } from '../../support/shared.js';
import { verifies } from './plain.js';
import { frame, nameOf } from './support.js';

const itemOf = ({ signature, message, scope }) => ({
  signature,
  message: unhex(message),
  scope: scope === null ? undefined : unhex(scope),
});

/** Plays back recorded traffic. The records have no saved contexts, so this TPM only loads a stand-in for one. */
function playing({ create, flush }, exchanges) {
  const left = [...create, ...exchanges];
  async function send(command) {
    const name = nameOf(command);
    if (name === 'ContextSave') return frame('8001', '00000000 c0');
    if (name === 'ContextLoad') return frame('8001', '00000000 80000000');
    const next = name === 'FlushContext' ? flush[0] : left.shift();
    expect(hex(command), name).toBe(next.command);
    return unhex(next.response);
  }
  return { left, tpm: new Tpm({ send }) };
}

describeShared('the samples of tpm-daa', () => {
  describe.each(['simd', 'arm', 'checked', 'js'])('on %s', (engine) => {
    const { curve: _, ...options } = optionsFor('bn-p256', engine);
    const load = async () => ({
      scheme: await tpmDaa(options),
      tools: await loadTools(options),
      ...vectors('tpm-daa/xaptum'),
    });

    test("xaptum/ecdaa's signatures verify, with one tag for each member and scope", async () => {
      const { scheme, issuerPublicKey, groupPublicKey, signatures } = await load();
      const items = signatures.map(itemOf);
      const verifier = scheme.verifier(issuerPublicKey);
      const tags = items.map(({ signature, message, scope }) => verifier.check(signature, message, { scope }).tag);
      expect(tags).toEqual(signatures.map(({ signature }) => signature.slice(712) || undefined));
      const owners = signatures.map(({ member, scope }) => (scope === null ? '' : `${member} ${scope}`));
      expect(new Set(tags).size).toBe(new Set(owners).size);
      expect(scheme.verifier(unhex(groupPublicKey)).verifyMany(items)).toEqual(Array(16).fill(true));
    });

    test('every signature that must be refused is, alone and among good ones', async () => {
      const { scheme, groupPublicKey, signatures } = await load();
      const { reject } = vectors('tpm-daa/constructed');
      const listed = ({ revokedKeys, revokedPseudonyms }) => Boolean(revokedKeys ?? revokedPseudonyms);
      expect(reject).toHaveLength(24);
      for (const sample of reject) {
        const { signature, message, scope } = itemOf(sample);
        const local = { leakedKeys: sample.revokedKeys, blockedTags: sample.revokedPseudonyms };
        const code = await codeOf(() => scheme.verifier(groupPublicKey, local).check(signature, message, { scope }));
        expect(code, sample.name).toMatch(listed(sample) ? /^revoked$/ : /^(malformed|invalid-signature)$/);
      }
      const batch = [signatures[0], ...reject].map(itemOf);
      expect(scheme.verifier(groupPublicKey).verifyMany(batch)).toEqual([true, ...reject.map(listed)]);
    });

    if (engine === 'arm' || engine === 'checked') return;

    test('scopes have their bases', async () => {
      const { tools } = await load();
      const { scopes } = vectors('tpm-daa/constructed');
      const found = scopes.map(({ scope }) => tools.scopeIn({ scope: unhex(scope) }));
      expect(found.map(({ s2, encoded }) => [s2[0], hex(encoded)])).toEqual(
        scopes.map(({ counter, J }) => [counter, J]),
      );
    });

    test("its issuer's key opens books here, and its members' requests, credentials and keys hold", async () => {
      const { scheme, tools, issuerSecretKey, issuerPublicKey, groupPublicKey, members } = await load();
      const { groupKey, issuerKey } = await scheme.setup({ store: memoryStore(), issuerKey: issuerSecretKey });
      expect([hex(groupKey.subarray(0, 258)), hex(issuerKey)]).toEqual([groupPublicKey, issuerSecretKey]);

      const { setting, keys } = tools;
      const joins = [...members, ...vectors('tpm-daa/swtpm').map(({ join }) => join)];
      for (const { secretKey, nonce, request, credential, credentialProof } of joins) {
        const { Q, ...proof } = requestLayout(setting).decode(unhex(request));
        const [S, W] = [setting.G1.base, Q].map(setting.Point.encode);
        expect(proofHolds(setting, { S, W, message: unhex(nonce) }, { ...proof, S: setting.G1.base, W: Q })).toBe(true);
        const points = provenFor(setting, Q, unhex(credential + credentialProof));
        expectCertified(setting, keys.group(issuerPublicKey, 'member'), points, '');
        if (!secretKey) continue;
        const memberKey = scheme.importKey(issuerPublicKey, secretKey, credential);
        expect(Object.values(scheme.exportKey(memberKey)).map(hex)).toEqual([secretKey, credential]);
        expect(scheme.verifier(groupKey).verify(scheme.signer(memberKey).sign('m'), 'm')).toBe(true);
      }
    });

    test("the commands are those that swtpm got, and its responses give the samples' proofs", async () => {
      const { scheme, tools, groupPublicKey } = await load();
      const { setting, scopeIn } = tools;
      const unique = createHash('sha256').update(unhex(groupPublicKey)).digest();
      for (const record of vectors('tpm-daa/swtpm')) {
        const { join, signs, restricted } = record;
        const { left, tpm } = playing(
          record,
          [join, ...signs].flatMap(({ exchanges }) => exchanges),
        );
        const key = await TpmKey.create(setting, tpm, daaTemplate(unique, restricted));
        const joined = await key.prove({
          S: setting.Point.encode(setting.G1.base),
          W: key.Q,
          message: unhex(join.nonce),
        });
        expect(hex(requestLayout(setting).encode({ ...joined, Q: joined.W }))).toBe(join.request);
        for (const sample of signs) {
          const { signature, message, scope } = itemOf(sample);
          const [S, W] = [129, 259].map((at) => unhex(signature).subarray(at, at + 65));
          const { c, s, n, K = [] } = await key.prove({ S, W, message, scope: scopeIn({ scope }) });
          expect(hex(setting.Fr.encodeAll([c, s])) + signature.slice(128, 648) + hex(n) + hex(K)).toBe(signature);
          expect(scheme.verifier(groupPublicKey).verify(signature, message, { scope })).toBe(true);
        }
        expect(left).toEqual([]);
      }
    });
  });

  test("swtpm's short nonce starts the proof again", async () => {
    const { setting } = await loadTools({});
    const [record] = vectors('tpm-daa/swtpm');
    const [commit, sign] = record.join.exchanges;
    const { left, tpm } = playing(record, [commit, { ...sign, response: record.shortNonce[1].response }, commit, sign]);
    const unique = createHash('sha256')
      .update(unhex(vectors('tpm-daa/xaptum').groupPublicKey))
      .digest();
    const key = await TpmKey.create(setting, tpm, daaTemplate(unique, false));
    const { n } = await key.prove({
      S: setting.Point.encode(setting.G1.base),
      W: key.Q,
      message: unhex(record.join.nonce),
    });
    expect([hex(n), left]).toEqual([record.join.request.slice(-64), []]);
  });

  test("the tests' plain verifier agrees with xaptum/ecdaa", () => {
    const { groupPublicKey, signatures } = vectors('tpm-daa/xaptum');
    const samples = [
      signatures[2],
      vectors('tpm-daa/constructed').reject.find(({ name }) => name.startsWith('second')),
    ];
    const verdicts = samples
      .map(itemOf)
      .map((item) => verifies(unhex(groupPublicKey), unhex(item.signature), item.message, item.scope));
    expect(verdicts).toEqual([true, false]);
  });
});
