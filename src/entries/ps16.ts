/**
 * The shortest group signature.
 *
 * @module veilsig/ps16
 */

import type {
  ByLeakedKey,
  ByName,
  GroupKeys,
  GroupScheme,
  Openable,
  OpenerKeys,
  RefreshingIssuer,
} from '../group/api.js';
import { assemble } from '../group/assemble.js';
import { loadPairingKit, type PairingOptions } from '../math/load-pairing.js';
import { ps16Scheme } from '../schemes/ps16.js';

/**
 * The `ps16` scheme on one curve and backend.
 *
 * @interface
 */
export type Ps16 = GroupScheme<GroupKeys & OpenerKeys, RefreshingIssuer<ByName<'refresh' | 'list'> | ByLeakedKey>> &
  Openable;

/**
 * The shortest group signature: 168 bytes. Nobody can frame a member, but the issuer can open as well as the opener, and
 * opening costs a pairing per member.
 *
 * Revoking by refresh keeps past signatures anonymous. Revoking by list, or a leaked key, exposes them.
 */
export async function ps16(options?: PairingOptions): Promise<Ps16> {
  return assemble(ps16Scheme(await loadPairingKit('ps16', options)));
}
