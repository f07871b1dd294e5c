/**
 * Privacy Pass: blind tokens in the RFCs' bytes, with an issuer, an origin and a client over `Request` and `Response`.
 *
 * @module veilsig/privacy-pass
 */

export type {
  PassAllowedIssuer,
  PassBinding,
  PassChallenge,
  PassClient,
  PassClientOptions,
  PassGuardOptions,
  PassIssuer,
  PassIssuerOptions,
  PassKey,
  PassOrigin,
  PassOriginOptions,
  PassRequest,
  PassTimedKey,
  PrivacyPass,
  PrivacyPassOptions,
} from '../schemes/privacy-pass/api.js';
export { privacyPass } from '../schemes/privacy-pass/privacy-pass.js';
