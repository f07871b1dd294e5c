import { type Bytes, EMPTY } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { optionsOf } from '../../core/input.js';
import { Pacer } from '../../core/task.js';
import type { CurveKit } from '../../math/kit.js';
import { storeOf } from '../../stores/store.js';
import type { GroupKeys, SetupOptions } from '../api.js';
import { createRegistry } from '../books/registry.js';
import { BOOKS_ID_SIZE, IssuerKey, OpenerKey, OpenerPublicKey, writeGroupKey } from '../formats.js';
import type { Frame } from '../frame.js';
import type { AnyScheme } from '../scheme.js';

type OwnOpenerKey = NonNullable<AnyScheme['ownOpenerKey']>;

/** An opener's key may be older than its group, so in those schemes the books are named after the opener. */
const booksOf = (frame: Frame, named: Uint8Array): Uint8Array =>
  frame.scheme.kit.Hb('books', named).subarray(0, BOOKS_ID_SIZE);

/** The registry's seal by Diffie-Hellman, from one side's scalar and the other's point. */
export const agreedSeal = ({ G1, Fr, Hb }: CurveKit, own: Uint8Array, theirs: Uint8Array): Bytes =>
  Hb('registry', G1.encode(G1.mul(G1.decode(theirs), Fr.decode(own))));

function exchangeKey({ G1, Fr, scalar }: CurveKit): { secret: Bytes; exchange: Bytes } {
  const k = scalar();
  return { secret: Fr.encode(k), exchange: G1.encode(G1.mul(G1.base, k)) };
}

export function openerKeygen(frame: Frame, own: OwnOpenerKey): { opener: Bytes; openerKey: Bytes; linkerKey?: Bytes } {
  const { wire } = frame;
  const { key, secret, linkerSecret } = own.keygen();
  const { secret: access, exchange } = exchangeKey(own.kit);
  const fields = OpenerPublicKey.encode({ exchange, key });
  return {
    opener: wire.write('opener', fields),
    openerKey: wire.write('opener-key', OpenerKey.encode({ books: booksOf(frame, fields), access, secret })),
    ...(linkerSecret && { linkerKey: wire.write('linker-key', linkerSecret) }),
  };
}

/** What `setup` needs of an opener with a key of their own. */
function meetOpener(frame: Frame, own: OwnOpenerKey, opener: unknown) {
  const fields = frame.wire.readKey('opener', opener);
  const theirs = OpenerPublicKey.decode(fields);
  const { secret, exchange } = exchangeKey(own.kit);
  return {
    key: theirs.key,
    books: booksOf(frame, fields),
    exchange,
    seal: agreedSeal(own.kit, secret, theirs.exchange),
  };
}

export async function setup(
  frame: Frame,
  given: (SetupOptions & { opener?: unknown }) | undefined,
): Promise<GroupKeys> {
  const { scheme, wire } = frame;
  const { kit, ownOpenerKey: own } = scheme;
  const options = { ...optionsOf(given, 'the options') };
  const store = storeOf(options.store);
  const pacer = new Pacer(options);
  if (options.opener !== undefined && !own) {
    fail('invalid-argument', `${wire.scheme} has no opener with a key of their own: leave out { opener }`);
  }

  const { opener = options.opener, ...openerKeys } =
    own && options.opener === undefined ? openerKeygen(frame, own) : {};
  if (own && options.opener === undefined) await pacer.breathe(); // a caller's opener is read before any yield
  const met = own && meetOpener(frame, own, opener);
  const { gpk, issuerSecret, openerSecret } = await scheme.setup({ openerKey: met?.key ?? EMPTY, options, pacer });
  const view = { revision: 0, epoch: 0, gpk, state: EMPTY, signatures: EMPTY };
  await pacer.breathe();
  const { gid0 } = frame.group(view);
  const { books, seal, exchange } = met ?? { books: booksOf(frame, gid0), seal: kit.randomBytes(32), exchange: EMPTY };

  await pacer.breathe();
  if (!(await createRegistry(kit, store, books, { seal, exchange, gpk }))) {
    fail(
      'duplicate',
      `the store already holds ${met ? 'a group of this opener: call openerKeygen again' : 'this group'}`,
    );
  }
  const issuerKey = { books, issuerSeal: kit.randomBytes(32), registrySeal: seal, gpk, secret: issuerSecret };
  return {
    groupKey: writeGroupKey(wire, { view, tokens: EMPTY }, []),
    issuerKey: wire.write('issuer-key', IssuerKey.encode(issuerKey)),
    ...openerKeys,
    ...(scheme.opening &&
      !own && {
        openerKey: wire.write('opener-key', OpenerKey.encode({ books, access: seal, secret: openerSecret ?? EMPTY })),
      }),
  };
}
