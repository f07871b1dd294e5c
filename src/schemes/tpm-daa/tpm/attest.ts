// The TPM's side of attestation. It releases the issuer's nonce only if it holds both the endorsement key and the DAA key.
import type { Bytes } from '../../../core/bytes.js';
import { naming } from '../../../core/errors.js';
import { systemRandom } from '../../../core/random.js';
import type { Sealed } from '../invitation.js';
import { activateCredential, createPrimary, ENDORSEMENT, endorsementSession } from './commands.js';
import type { Tpm, Turn } from './connection.js';
import type { TpmKey } from './key.js';
import { endorsementHead, endorsementTemplate, pointIn } from './templates.js';

const SESSION_NONCE_SIZE = 16;

const endorse = (tpm: Tpm, turn: Turn) =>
  createPrimary(turn, ENDORSEMENT, tpm.endorsementPassword, endorsementTemplate());

export async function endorsementKeyOf(tpm: Tpm): Promise<Bytes> {
  const { area } = await tpm.run((turn) => endorse(tpm, turn));
  return naming("TPM's endorsement key", () => pointIn(area, endorsementHead())).slice();
}

export const activate = (tpm: Tpm, daa: TpmKey, sealed: Sealed): Promise<Uint8Array> =>
  tpm.run(async (turn) => {
    const key = await daa.load(turn);
    const { handle: endorsement } = await endorse(tpm, turn);
    const policy = await endorsementSession(turn, tpm.endorsementPassword, systemRandom(SESSION_NONCE_SIZE));
    return (await activateCredential(turn, { key, endorsement, policy }, sealed)).nonce;
  });
