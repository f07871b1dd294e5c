// tpm-daa with a software member, beside ecdaa on BN254. `npm run bench:tpm` has a member with a TPM.
import { memoryStore } from '../../src/entries/index.js';
import { type TpmJoinOptions, tpmDaa } from '../../src/entries/tpm-daa.js';
import { type Backend, type Case, perBackend } from '../suite/case.js';
import { type Group, groupOf } from './pairing-schemes/fixture.js';
import { signing, verifying, verifyingMany, type Work } from './pairing-schemes/signing.js';

const POLL = { scope: 'poll' };
/** A verification may take this many times as long as ecdaa's. */
const SLOWEST = 1.3;

export async function tpmDaaGroup(backend: Backend) {
  const [scheme, store] = [await tpmDaa({ backend }), memoryStore()];
  const { groupKey, issuerKey } = await scheme.setup({ store });
  const issuer = scheme.issuer(issuerKey, { store });
  async function join(name: string, options?: TpmJoinOptions) {
    const { request, pending } = await scheme.requestJoin(groupKey, await issuer.invite(name), options);
    return scheme.finishJoin(pending, await issuer.issue(request));
  }
  return { scheme, groupKey, join };
}

const WORK: Record<string, Work<Group>> = {
  sign: signing(),
  'sign, known scope': signing(() => POLL),
  verify: verifying(),
  'verify, known scope': verifying(POLL),
  'verify, batch of 64': verifyingMany(64),
};

export const TPM_DAA_CASES: Case[] = Object.entries(WORK).map(([what, work]) => ({
  name: `tpm-daa/${what}`,
  suite: 'bn-p256',
  goals: what.startsWith('verify') ? [{ peer: 'wasm: ecdaa on bn254', atLeast: 1 / SLOWEST }] : [],
  prepare: (backends) =>
    perBackend(backends, async (backend) => [
      // The work uses only `signer` and `verifier`, with messages as text.
      await work(backend, (await tpmDaaGroup(backend)) as unknown as Group),
      await work(`${backend}: ecdaa on bn254`, await groupOf('ecdaa', 'bn254', backend)),
    ]),
}));
