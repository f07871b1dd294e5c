// Signs and verifies a file, which is read in pieces.
import { type Bytes, toText } from 'veilsig';
import { type OnProgress, type Outcome, recorder, refusalOf } from '../engine/steps.js';
import { hex, size } from '../ui/format.js';
import * as calls from './calls.js';
import source from './calls.ts?raw';

export type FileScheme = 'bls' | 'ps06';

/** For `ps06`, the authority's. */
export interface FileKeys {
  publicKey: Bytes;
  secretKey: Bytes;
}

interface Work {
  scheme: FileScheme;
  file: File;
}

const loadBls = async () => (await import('veilsig/bls')).bls();
const loadPs06 = async () => (await import('veilsig/ps06')).ps06();

export async function signFile(input: Work & { keys?: FileKeys; identity: string }, onProgress: OnProgress) {
  const { scheme, file, identity } = input;
  const { steps, step } = recorder(calls, source);

  async function withBls(): Promise<{ keys: FileKeys; claim: calls.Claim }> {
    const bls = await loadBls();
    const keys = input.keys ?? (await step('Make a key', 'blsKeygen', bls));
    const { signature } = await step('Read and sign', 'blsSign', bls, keys.secretKey, file, onProgress);
    return { keys, claim: { publicKey: hex(keys.publicKey), signature: hex(signature), identity } };
  }

  async function withPs06(): ReturnType<typeof withBls> {
    const ps06 = await loadPs06();
    const { publicKey, masterKey } = input.keys
      ? { ...input.keys, masterKey: input.keys.secretKey }
      : await step('Set up the authority', 'ps06Setup', ps06);
    const { secretKey } = await step('Get the key for this name', 'ps06Extract', ps06, masterKey, identity);
    const { signature } = await step('Read and sign', 'ps06Sign', ps06, secretKey, file, onProgress);
    const claim = { publicKey: toText(publicKey), signature: toText(signature), identity };
    return { keys: { publicKey, secretKey: masterKey }, claim };
  }

  const made = await (scheme === 'bls' ? withBls() : withPs06());
  const signed: Outcome = { ok: true, title: 'Signed', detail: `${file.name}, ${size(file.size)}`, steps };
  return { ...made, signed };
}

export async function verifyFile(input: Work & { claim: calls.Claim }, onProgress: OnProgress): Promise<Outcome> {
  const { scheme, file } = input;
  const claim = { ...input.claim, signature: input.claim.signature.replace(/\s/g, '') };
  const { steps, step } = recorder(calls, source);
  const refusal = await refusalOf(
    scheme === 'bls'
      ? step('Read and verify', 'blsVerify', await loadBls(), claim, file, onProgress)
      : step('Read and verify', 'ps06Verify', await loadPs06(), claim, file, onProgress),
  );
  return {
    ok: !refusal,
    title: refusal ? 'Refused' : 'Valid',
    detail: refusal ?? `${file.name} is the file that was signed.`,
    steps,
  };
}
