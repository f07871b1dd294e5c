/**
 * Identity-based signatures.
 *
 * @module veilsig/ps06
 */

import type { Ps06 } from '../identity/api.js';
import { assemblePs06 } from '../identity/assemble.js';
import { loadPairingKit, type PairingOptions } from '../math/load-pairing.js';

export type { IdentityContext, IdentitySigner, IdentityVerifier, Ps06 } from '../identity/api.js';

/**
 * Paterson and Schuldt's identity-based signature: it verifies against a name and one authority's key, with no
 * certificate. It is not anonymous, the authority can sign as anyone, and no key can be revoked.
 */
export async function ps06(options?: PairingOptions): Promise<Ps06> {
  return assemblePs06(await loadPairingKit('ps06', options));
}
