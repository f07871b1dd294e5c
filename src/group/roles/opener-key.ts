// An opener with a key of their own: making it, and agreeing the registry's seal with the issuer.
import { type Bytes, EMPTY, equalBytes } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import type { CurveKit } from '../../math/kit.js';
import { booksOf } from '../books/registry.js';
import { OpenerKey, OpenerPublicKey } from '../formats.js';
import type { Frame } from '../frame.js';
import type { Gpk, OwnOpenerKey } from '../scheme.js';

type Own = OwnOpenerKey<Gpk, unknown>;

/** The registry's seal by Diffie-Hellman, from one side's scalar and the other's point. */
export const agreedSeal = ({ G1, Fr, Hb }: CurveKit, own: Uint8Array, theirs: Uint8Array): Bytes =>
  Hb('registry', G1.encode(G1.mul(G1.decode(theirs), Fr.decode(own))));

const exchangeOf = ({ G1, Fr }: CurveKit, own: Uint8Array): Bytes => G1.encode(G1.mul(G1.base, Fr.decode(own)));

export function openerKeygen(frame: Frame, own: Own): { opener: Bytes; openerKey: Bytes; linkerKey?: Bytes } {
  const { wire } = frame;
  const { key, secret, linkerSecret } = own.keygen();
  const access = own.kit.Fr.encode(own.kit.scalar());
  const fields = OpenerPublicKey.encode({ exchange: exchangeOf(own.kit, access), key });
  return {
    opener: wire.write('opener', fields),
    openerKey: wire.write('opener-key', OpenerKey.encode({ books: booksOf(own.kit, fields), access, secret })),
    ...(linkerSecret && { linkerKey: wire.write('linker-key', linkerSecret) }),
  };
}

/** What `setup` needs of the opener. Their key may be older than its group, so the books are named after the opener. */
export function meetOpener(frame: Frame, { kit }: Own, opener: unknown) {
  const fields = frame.wire.readKey('opener', opener);
  const { key, exchange } = OpenerPublicKey.decode(fields);
  const secret = kit.Fr.encode(kit.scalar());
  return {
    key,
    books: booksOf(kit, fields),
    exchange: exchangeOf(kit, secret),
    seal: agreedSeal(kit, secret, exchange),
  };
}

/**
 * Checks, by the name of the books, that a group has this opener's whole public key. Opening may need only a part of it,
 * and an issuer who replaced the rest could open too.
 */
export function expectOpenerOf(group: Gpk, { kit }: Own, books: Uint8Array, access: Uint8Array): void {
  const fields = OpenerPublicKey.encode({ exchange: exchangeOf(kit, access), key: group.openerKey ?? EMPTY });
  if (!equalBytes(booksOf(kit, fields), books)) {
    fail('wrong-group', "the store's group does not have this opener's public key: the issuer has replaced it");
  }
}
