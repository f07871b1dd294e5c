// The issuer's side of attestation: TPM2_MakeCredential in software, for an endorsement key on P-256.
import { cfb } from '@noble/ciphers/aes.js';
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { concat, utf8 } from '../../../core/bytes.js';
import { u32 } from '../../../core/codec.js';
import { naming } from '../../../core/errors.js';
import { allZero, Fault, refuse } from '../../../math/curves/encoding.js';
import { loadP256 } from '../../../math/curves/load-p256.js';
import { curveSetting } from '../../../proofs/curve-setting.js';
import type { Sealed } from '../invitation.js';
import { H, UNCOMPRESSED, WORD } from '../setting.js';
import type { Tools } from '../tools.js';
import { sized } from '../tpm/structures.js';
import { fromHex } from '../tpm/templates.js';
import type { Attestation } from './attestation.js';

const label = (text: string): Uint8Array => utf8(`${text}\0`);

/** KDFa, for at most one block. */
const derived = (seed: Uint8Array, purpose: string, size: number, ...context: Uint8Array[]): Uint8Array =>
  hmac(sha256, seed, concat(u32.encode(1), label(purpose), ...context, u32.encode(8 * size))).subarray(0, size);

/** Encrypts a nonce so that only the TPM of the endorsement key opens it, and only with the DAA key loaded. */
export async function seal(
  { setting, engine }: Tools,
  { area, endorsementKey }: Attestation,
  nonce: Uint8Array,
): Promise<Sealed> {
  const { wire, randomBytes, dst, Hb } = setting;
  const { G1, scalar } = curveSetting(await loadP256(engine), { wire, randomBytes, dst, Hb });
  const xy = endorsementKey.subarray(1);
  const EK = naming('endorsementKey', () => (allZero(xy) ? refuse(Fault.identity, 'it') : G1.fromCoordinates(xy)));
  const e = scalar();
  const [U, shared] = [G1.base, EK].map((point) => G1.toCoordinates(G1.mul(point, e)));
  const [z, Ux, EKx] = [shared, U, xy].map((point) => point.subarray(0, WORD));
  const seed = H([u32.encode(1), z, label('IDENTITY'), Ux, EKx]);
  const name = concat(fromHex('000b'), H([area]));
  const box = cfb(derived(seed, 'STORAGE', 16, name), new Uint8Array(16)).encrypt(sized.encode(nonce));
  const mac = hmac(sha256, derived(seed, 'INTEGRITY', WORD), concat(box, name));
  return { U: concat(Uint8Array.of(UNCOMPRESSED), U), mac, box };
}
