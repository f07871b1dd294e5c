import { afterEach, beforeAll, expect } from 'vitest';
import { hasSwtpm, SWTPM, startSwtpm } from '../../../bench/peers/swtpm.js';
import { memoryStore } from '../../../src/entries/index.js';
import { tpmDaa } from '../../../src/entries/tpm-daa.js';
import { hex, unhex } from '../../support/basics.js';
import { describeUnless } from '../../support/needs.js';

export const MESSAGE = '4.216 kW';
export const POLL = { scope: 'poll' };

/** A new group. `options` go to the factory. */
export async function createGroup(options = {}, store = memoryStore()) {
  const scheme = await tpmDaa(options);
  const { groupKey, issuerKey } = await scheme.setup({ store });
  const issuer = scheme.issuer(issuerKey, { store });
  async function join(name, member = undefined, invite = undefined) {
    const { request, pending } = await scheme.requestJoin(
      await issuer.groupKey(),
      await issuer.invite(name, invite),
      member,
    );
    return scheme.finishJoin(pending, await issuer.issue(request));
  }
  return { scheme, store, groupKey, issuerKey, issuer, join, verifier: scheme.verifier(groupKey) };
}

export const CODES = {
  CreatePrimary: 0x131,
  ContextSave: 0x162,
  ContextLoad: 0x161,
  Commit: 0x18b,
  Sign: 0x15d,
  Hash: 0x17d,
  SequenceUpdate: 0x15c,
  PolicySecret: 0x151,
  ActivateCredential: 0x147,
  FlushContext: 0x165,
};

export const nameOf = (command) =>
  Object.keys(CODES).find((name) => CODES[name] === Buffer.from(command).readUInt32BE(6));

/** A frame from its tag and what follows its size, in hex. */
export function frame(tag, rest) {
  const bytes = Buffer.from(`${tag}00000000${rest.replaceAll(' ', '')}`, 'hex');
  bytes.writeUInt32BE(bytes.length, 2);
  return bytes;
}

export const refusal = (result) => frame('8001', result.toString(16).padStart(8, '0'));

/** The transient objects and sessions that a TPM holds. */
export async function handlesOf({ send }) {
  const listed = async (first) => hex((await send(frame('8001', `0000017a 00000001 ${first} 00000010`))).subarray(6));
  const answers = [await listed('80000000'), await listed('02000000')];
  for (const answer of answers) expect(unhex(answer).subarray(0, 9)).toEqual(unhex('000000000000000001'));
  return answers.flatMap((answer) => answer.slice(26).match(/.{8}/g) ?? []);
}

/** `describe` with a TPM of its own, in which no test may leave a handle. */
export function describeTpm(name, tests) {
  describeUnless(hasSwtpm() ? [] : [SWTPM], name, () => {
    const tpm = {};
    beforeAll(async () => Object.assign(tpm, await startSwtpm()).close);
    afterEach(async () => expect(await handlesOf(tpm)).toEqual([]));
    tests(tpm);
  });
}
