// Members whose key is in a software TPM that these tests start. After each test it must hold no handle.
import { createPublicKey } from 'node:crypto';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startSwtpm } from '../../../bench/peers/swtpm.js';
import { toText } from '../../../src/entries/index.js';
import { BACKENDS, codeOf, errorOf, flipped, hex, seeded } from '../../support/basics.js';
import { cat, encode, Point, requestWith, verifies, word } from './plain.js';
import { createGroup, describeTpm, frame, handlesOf, MESSAGE, nameOf, POLL, refusal } from './support.js';

/** A `send` that notes each command's name. `hooks[name](pass, command)` answers the next command of that name. */
function tap(tpm) {
  const [names, hooks] = [[], {}];
  async function send(command) {
    const name = nameOf(command);
    const hook = hooks[name];
    names.push(name);
    delete hooks[name];
    return hook ? hook(() => tpm.send(command), command) : tpm.send(command);
  }
  return { send, names, hooks, count: (name) => names.filter((one) => one === name).length };
}

/** Answers every command of one name with `answer`. */
const always = (tpm, name, answer) => async (command) =>
  nameOf(command) === name ? answer(command) : tpm.send(command);

const hasFullNonce = (response) => response.readUInt16BE(18) === 32;

/** A response to Sign with a nonce of 31 bytes. */
const SHORT = frame('8002', `00000000 00000047 001a000b 001f ${'11'.repeat(31)} 0020 ${'22'.repeat(32)} 0000010000`);

async function anotherTpm() {
  const other = await startSwtpm();
  onTestFinished(other.close);
  return other;
}

describeTpm('a member with a TPM', (tpm) => {
  let group: Awaited<ReturnType<typeof createGroup>>;
  let memberKey: Uint8Array;
  beforeAll(async () => {
    group = await createGroup();
    memberKey = await group.join('ada', { send: tpm.send });
  });

  async function tapped(key = memberKey) {
    const wire = tap(tpm);
    const signer = await group.scheme.tpmSigner(key, { send: wire.send });
    wire.names.length = 0;
    const signs = async (message = MESSAGE) => group.verifier.verify(await signer.sign(message, POLL), message, POLL);
    return { ...wire, signer, signs };
  }

  test('joins and signs, and goes on after a revocation', async () => {
    const { scheme, issuer, groupKey, verifier, join } = await createGroup();
    const [key] = [await join('ada', { send: tpm.send }), await join('bob')];
    const signer = await scheme.tpmSigner(toText(key), { send: tpm.send });
    const [plain, scoped] = [await signer.sign(MESSAGE), await signer.sign(MESSAGE, POLL)];
    expect([verifier.verify(plain, MESSAGE), verifies(groupKey, scoped, MESSAGE, POLL.scope)]).toEqual([true, true]);

    const nextKey = await issuer.revoke({ names: ['bob'] });
    const later = await scheme.tpmSigner(await scheme.updateKey(key, nextKey, await issuer.refresh('ada')), {
      send: tpm.send,
    });
    expect(scheme.verifier(nextKey).check(await later.sign('m', POLL), 'm', POLL).tag).toBe(hex(scoped.subarray(356)));
  });

  test('has a new key for each join, which the host cannot use or list', async () => {
    const { scheme, groupKey, join } = group;
    expect(scheme.identity(await join('bob', { send: tpm.send }))).not.toBe(scheme.identity(memberKey));
    for (const call of [scheme.signer, scheme.exportKey, (key) => scheme.verifier(groupKey, { leakedKeys: [key] })]) {
      expect((await errorOf(() => call(memberKey))).message).toContain('in a TPM');
    }
    const { send } = await anotherTpm();
    expect((await errorOf(() => scheme.tpmSigner(memberKey, { send }))).message).toContain('another TPM');
    expect(await handlesOf({ send })).toEqual([]);
  });

  test('generates the key once, or each time where contexts cannot be saved', async () => {
    const { signs, names } = await tapped();
    expect(await signs()).toBe(true);
    expect([...new Set(names)]).toEqual(['ContextLoad', 'Commit', 'Sign', 'FlushContext']);
    const signer = await group.scheme.tpmSigner(memberKey, {
      send: always(tpm, 'ContextSave', () => refusal(0x80280400)),
    });
    expect(group.verifier.verify(await signer.sign('m'), 'm')).toBe(true);
  });

  test('takes a scope of 124 bytes, refuses a longer one unsent, and copies its message', async () => {
    const { signer, names } = await tapped();
    expect(await codeOf(() => signer.sign('m', { scope: 'x'.repeat(125) }))).toBe('too-large');
    expect(await codeOf(() => signer.sign('m', { scopes: 'x' }))).toBe('invalid-argument');
    expect(await codeOf(() => signer.sign(cat(...Array(3).fill(encode(Point.BASE)))))).toBe('invalid-argument');
    expect(names).toEqual([]);
    const [message, context] = [Buffer.from(MESSAGE), { scope: 'x'.repeat(124) }];
    const signing = signer.sign(message, context);
    message.fill(0);
    expect(group.verifier.verify(await signing, MESSAGE, context)).toBe(true);
  });

  test('signs messages of any length with a restricted key', async () => {
    const { signs, names, hooks } = await tapped(await group.join('eve', { send: tpm.send, restricted: true }));
    // With this scope, the TPM hashes 394 bytes before the message.
    for (const length of [0, 630, 631, 1654, 5000]) expect(await signs(seeded(length)(length))).toBe(true);
    expect(names).toEqual(expect.arrayContaining(['Hash', 'SequenceUpdate']));
    hooks.SequenceUpdate = () => refusal(0x101);
    expect(await codeOf(() => signs(new Uint8Array(5000)))).toBe('unavailable');
  });

  test('starts again from Commit after a short nonce, but not for ever', async () => {
    const { signs, hooks, count } = await tapped();
    hooks.Sign = () => SHORT;
    expect(await signs()).toBe(true);
    expect(count('Commit')).toBeGreaterThan(1);
    const stuck = await group.scheme.tpmSigner(memberKey, { send: always(tpm, 'Sign', () => SHORT) });
    expect((await errorOf(() => stuck.sign('m'))).message).toContain('16 tries');
  });

  test("signs through swtpm's own short nonce", async () => {
    let met = false;
    const send = always(tpm, 'Sign', async (command) => {
      const response = await tpm.send(command);
      met ||= !hasFullNonce(response);
      return response;
    });
    const signer = await group.scheme.tpmSigner(memberKey, { send });
    let signature = new Uint8Array(0);
    // One in 256 is short, so 8,000 without one happen once in 10¹³ runs.
    for (let i = 0; i < 8000 && !met; i++) signature = await signer.sign(MESSAGE);
    expect([met, verifies(group.groupKey, signature, MESSAGE)]).toEqual([true, true]);
  });

  test("starts again when others' commits have displaced its counter, or used it up", async () => {
    const { signs, hooks, count } = await tapped();
    const results = [];
    const noted = async (pass) => {
      const response = await pass();
      results.push(response.readUInt32BE(6));
      return response;
    };
    hooks.Commit = async (pass, command) => {
      const response = await pass();
      const cheapest = frame('8002', `${hex(command.subarray(6, 27))} 0004 0000 0000 0000 0000`);
      for (let i = 0; i < 128; i++) await tpm.send(cheapest);
      return response;
    };
    hooks.Sign = noted;
    expect(await signs()).toBe(true);
    hooks.Sign = async (pass) => (await pass()) && noted(pass);
    expect([await signs(), results]).toEqual([true, [0x084, 0x084]]);
    expect(count('Commit')).toBeGreaterThanOrEqual(4);
  });

  test('keeps its key and tag across a restart, between signatures or within one', async () => {
    const { signer, hooks } = await tapped();
    const tag = async () => group.verifier.check(await signer.sign('m', POLL), 'm', POLL).tag;
    const first = await tag();
    await tpm.restart();
    expect(await tag()).toBe(first);
    for (const name of ['Commit', 'Sign', 'FlushContext']) {
      hooks[name] = (pass) => tpm.restart().then(pass);
      expect([await tag(), hooks]).toEqual([first, {}]);
    }
  });

  test('shares the TPM among many signers and signatures at once, through one send or several', async () => {
    const keys = [memberKey, await group.join('joe', { send: tpm.send })];
    let [active, most] = [0, 0];
    async function shared(command) {
      most = Math.max(most, ++active);
      return tpm.send(command).finally(() => active--);
    }
    for (const sendOf of [() => shared, () => (command) => tpm.send(command)]) {
      const signers = await Promise.all(
        [0, 1, 0, 1, 0].map((i) => group.scheme.tpmSigner(keys[i], { send: sendOf() })),
      );
      const signing = [...signers, ...signers].map(async (signer, i) => {
        return { signature: await signer.sign(`${i}`, POLL), message: `${i}`, ...POLL };
      });
      const tags = group.verifier.checkMany(await Promise.all(signing)).map(({ tag }) => tag);
      expect(tags.map((tag) => tag && tags.indexOf(tag))).toEqual([0, 1, 0, 1, 0, 0, 1, 0, 1, 0]);
    }
    expect(most).toBe(1);
  });

  test('repeats a command that the TPM puts off, and says so if it stays full', async () => {
    const { signs, hooks } = await tapped();
    hooks.Commit = () => refusal(0x922);
    expect(await signs()).toBe(true);
    const { setTimeout } = globalThis;
    vi.stubGlobal('setTimeout', (resume) => setTimeout(resume));
    onTestFinished(() => void vi.unstubAllGlobals());
    const full = always(tpm, 'CreatePrimary', () => refusal(0x902));
    expect(await codeOf(() => group.scheme.tpmSigner(memberKey, { send: full }))).toBe('busy');
  });

  /** Alters a response that the signer would have used. */
  const altered = (change) => async (pass, command) => {
    const response = await pass();
    return nameOf(command) === 'Sign' && !hasFullNonce(response) ? refusal(0x084) : change(response);
  };
  const resized = (response) => frame(hex(response.subarray(0, 2)), hex(response.subarray(6)));

  test.each([
    ['an error', 'Sign', () => refusal(0x101), 'unavailable', /Sign with 0x101/],
    ['an unknown error', 'Commit', () => refusal(0x1e7), 'unavailable', /Commit with 0x1e7/],
    ['a send that fails', 'Commit', () => Promise.reject(new Error('EIO')), 'unavailable', /EIO/],
    ['a send that gives no bytes', 'Sign', () => undefined, 'invalid-argument', /undefined/],
    ['an empty response', 'Commit', () => new Uint8Array(0), 'malformed', /Commit/],
    ['a truncated response', 'Sign', (response) => response.subarray(0, -1), 'malformed', /Sign/],
    ['one that admits it', 'Commit', (response) => resized(response.subarray(0, -1)), 'malformed', /Commit/],
    ['an overlong response', 'ContextLoad', (response) => cat(response, [0]), 'malformed', /ContextLoad/],
    ['one that admits it', 'Sign', (response) => resized(cat(response, [0])), 'malformed', /follow the end/],
    ['a K off the curve', 'Commit', (response) => flipped(response, 40), 'malformed', /not on the curve/],
    ['an E off the curve', 'Commit', (response) => flipped(response, 180), 'invalid-proof', /proof/],
    ['a wrong s', 'Sign', (response) => flipped(response, 80), 'invalid-proof', /proof/],
  ])('names %s in %s, and signs again afterwards', async (_, name, change, code, message) => {
    let broken = false;
    // A short nonce repeats commands, so each of this name is altered.
    const send = always(tpm, name, (command) =>
      broken ? altered(change)(() => tpm.send(command), command) : tpm.send(command),
    );
    const signer = await group.scheme.tpmSigner(memberKey, { send });
    broken = true;
    expect(await errorOf(() => signer.sign('m', POLL))).toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
    broken = false;
    expect(group.verifier.verify(await signer.sign('m'), 'm')).toBe(true);
  });

  test.each([
    ['lacks the curve', () => refusal(0x2e6), /BN P-256/],
    ['gives a Q off the curve', async (command) => flipped(await tpm.send(command), 50), /not on the curve/],
    ['gives a key that can leave it', async (command) => flipped(await tpm.send(command), 27, 2), /attributes/],
  ])('does not join with a TPM that %s', async (_, answer, message) => {
    const joining = () =>
      group.scheme.requestJoin(group.groupKey, word(1n), { send: always(tpm, 'CreatePrimary', answer) });
    expect((await errorOf(joining)).message).toMatch(message);
  });

  describe('and attestation', () => {
    async function attested({ scheme, issuer, groupKey }, name, options, terms = {}) {
      const { prepared, ...shown } = await scheme.prepareJoin(groupKey, options);
      const invitation = await issuer.invite(name, { ...shown, ...terms });
      return {
        ...shown,
        invitation,
        prepared,
        ask: () => scheme.requestJoin(groupKey, invitation, { ...options, prepared }),
      };
    }

    test.each(BACKENDS)('joins and signs on %s', async (backend) => {
      const own = await createGroup({ backend });
      const { scheme, issuer, verifier } = own;
      const { ask } = await attested(own, 'ada', { send: tpm.send, restricted: backend === 'js' });
      const { request, pending } = await ask();
      const key = await scheme.finishJoin(pending, await issuer.issue(request));
      const signer = await scheme.tpmSigner(key, { send: tpm.send });
      expect(verifier.verify(await signer.sign('m', POLL), 'm', POLL)).toBe(true);
    });

    test('gives the TPM to the first name that it joins under, and not to one that is refused', async () => {
      const [own, options] = [await createGroup(), { send: tpm.send }];
      const { issuer } = own;
      const issue = async ({ ask }) => issuer.issue((await ask()).request);
      const lost = await attested(own, 'lost', options);
      await issuer.revoke({ lost: true });
      const [gone, ada, bob] = await Promise.all(['gone', 'ada', 'bob'].map((name) => attested(own, name, options)));
      await issuer.revoke({ names: ['gone'] });
      for (const cancelled of [lost, gone]) expect(await codeOf(() => issue(cancelled))).toBe('invitation');

      expect(await issue(ada)).toHaveLength(324);
      expect(await codeOf(() => issue(bob))).toBe('duplicate');
      expect(await codeOf(() => attested(own, 'eve', options))).toBe('duplicate');
      await issuer.revoke({ names: ['ada'] });
      expect(await issue(await attested(own, 'ada', options, { newIdentity: true }))).toHaveLength(324);
    });

    test('needs both keys in one TPM, and a request by that very key', async () => {
      const [own, other] = [await createGroup(), await anotherTpm()];
      const { scheme, issuer, groupKey } = own;
      const [ours, theirs] = await Promise.all([tpm, other].map(({ send }) => scheme.prepareJoin(groupKey, { send })));
      const mixed = await issuer.invite('eve', { tpmKey: theirs.tpmKey, endorsementKey: ours.endorsementKey });
      for (const [{ send }, { prepared }] of [
        [tpm, ours],
        [other, theirs],
      ]) {
        expect(await codeOf(() => scheme.requestJoin(groupKey, mixed, { send, prepared }))).toBe('invitation');
      }
      expect(await handlesOf(other)).toEqual([]);
      expect((await errorOf(() => scheme.requestJoin(groupKey, mixed, { send: tpm.send }))).message).toContain(
        'prepared',
      );

      // The host sees the nonce that its TPM releases, and answers it with a key in software.
      const { send, hooks } = tap(tpm);
      const { prepared, ...shown } = ours;
      const answers = [];
      // The first invitation for a key is filed under that key, and a further one among the open nonces.
      for (const invitation of [await issuer.invite('ada', shown), await issuer.invite('ada', shown)]) {
        let nonce = new Uint8Array(0);
        hooks.ActivateCredential = async (pass) => {
          const response = await pass();
          nonce = response.subarray(16, 48);
          return response;
        };
        const { request } = await scheme.requestJoin(groupKey, invitation, { send, prepared });
        answers.push({ request, inSoftware: await codeOf(() => issuer.issue(requestWith(5n, nonce))) });
      }
      expect(answers.map(({ inSoftware }) => inSoftware)).toEqual(['invitation', 'invalid-proof']);
      expect(await issuer.issue(answers[1].request)).toHaveLength(324);
      expect(await codeOf(() => issuer.issue(answers[0].request))).toBe('duplicate');
    });

    test("takes a certificate's form of the endorsement key, and refuses other keys", async () => {
      const { scheme, issuer, groupKey } = await createGroup();
      const { prepared, tpmKey, endorsementKey } = await scheme.prepareJoin(groupKey, { send: tpm.send });
      const [x, y] = [1, 33].map((at) => Buffer.from(endorsementKey.subarray(at, at + 32)).toString('base64url'));
      const spki = createPublicKey({ key: { kty: 'EC', crv: 'P-256', x, y }, format: 'jwk' }).export({
        type: 'spki',
        format: 'der',
      });
      const invitation = toText(await issuer.invite('ada', { tpmKey: hex(tpmKey), endorsementKey: spki }));
      const { request } = await scheme.requestJoin(groupKey, invitation, {
        send: tpm.send,
        prepared: toText(prepared),
      });
      expect(await issuer.issue(request)).toHaveLength(324);
      const contrary = { send: tpm.send, prepared, restricted: true };
      expect((await errorOf(() => scheme.requestJoin(groupKey, invitation, contrary))).message).toContain('restricted');

      const refused = [
        [{ tpmKey }, /both/],
        [{ endorsementKey }, /both/],
        ...[2, 0x10, 0x20].map((attribute) => [
          { tpmKey: flipped(tpmKey, 7, attribute), endorsementKey },
          /attributes/,
        ]),
        [{ tpmKey: flipped(tpmKey, 40), endorsementKey }, /not on the curve/],
        [{ tpmKey, endorsementKey: flipped(endorsementKey, 40) }, /not on the curve/],
        [{ tpmKey, endorsementKey: encode(Point.ZERO) }, /identity/],
        [{ tpmKey, endorsementKey: flipped(spki, 20) }, /P-256/],
      ];
      for (const [options, message] of refused)
        expect((await errorOf(() => issuer.invite('bob', options))).message).toMatch(message);
      expect(await codeOf(() => issuer.revoke({ names: ['bob'] }))).toBe('unknown-member');
    });

    test('outlasts a restart, and leaves no session after an error', async () => {
      const { send, hooks } = tap(tpm);
      const own = await createGroup();
      const { ask } = await attested(own, 'ada', { send });
      hooks.PolicySecret = () => refusal(0x101);
      expect(await codeOf(ask)).toBe('unavailable');
      expect(await handlesOf(tpm)).toEqual([]);
      hooks.ActivateCredential = (pass) => tpm.restart().then(pass);
      expect(await own.issuer.issue((await ask()).request)).toHaveLength(324);
    });

    test("uses the hierarchies' passwords, and keeps them out of errors", async () => {
      const [{ send }, own] = [await anotherTpm(), await createGroup()];
      const passwords = { ownerPassword: 'ruby', endorsementPassword: 'jade' };
      for (const [hierarchy, password] of [
        ['40000001', 'ruby'],
        ['4000000b', 'jade'],
      ]) {
        await send(frame('8002', `00000129 ${hierarchy} 00000009 40000009 0000 00 0000 0004 ${hex(password)}`));
      }
      for (const name of Object.keys(passwords)) {
        const { code, message } = await errorOf(() => attested(own, 'ada', { send, ...passwords, [name]: 'opal' }));
        expect([code, message.endsWith(`the right ${name}`), /ruby|jade|opal/.test(message)]).toEqual([
          'invalid-argument',
          true,
          false,
        ]);
      }
      const { request, pending } = await (await attested(own, 'ada', { send, ...passwords })).ask();
      const key = await own.scheme.finishJoin(pending, await own.issuer.issue(request));
      const signer = await own.scheme.tpmSigner(key, { send, ownerPassword: 'ruby' });
      expect([own.verifier.verify(await signer.sign('m'), 'm'), await handlesOf({ send })]).toEqual([true, []]);
    });
  });
});
