/**
 * Direct anonymous attestation with the member's key in a TPM 2.0, in the format of xaptum/ecdaa.
 *
 * @module veilsig/tpm-daa
 */

export type {
  Send,
  TpmDaa,
  TpmDaaIssuer,
  TpmDaaSetupOptions,
  TpmDaaSigned,
  TpmDaaSigner,
  TpmDaaVerifier,
  TpmInviteOptions,
  TpmJoinOptions,
  TpmKeyOptions,
  TpmOptions,
  TpmSigner,
} from '../schemes/tpm-daa/api.js';
export { tpmDaa } from '../schemes/tpm-daa/scheme.js';
