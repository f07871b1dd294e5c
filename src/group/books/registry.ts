// The part of a group's books that the opener reads, under `<books>/registry/`: the group, its log and its entries.
import { toHex } from '../../core/bytes.js';
import { blob, rest, struct, text, type ValueOf } from '../../core/codec.js';
import { attempt, fail } from '../../core/errors.js';
import type { Suite } from '../../core/suite.js';
import { fieldsOf } from '../../core/wire.js';
import type { ReadableStore, Store } from '../../stores/store.js';
import { BOOKS_ID_SIZE, HASH } from '../formats.js';
import { Log, Revision } from './log.js';
import { Shelf, sealRecord, unsealRecord } from './shelf.js';

/** `exchange` is the issuer's half of the key agreement with an opener who made their own key, or empty. */
const Cover = /* @__PURE__ */ struct({ exchange: blob, sealed: rest });
const RegistryEntry = /* @__PURE__ */ struct({ identity: HASH, name: text, value: rest });
export type RegistryEntry = ValueOf<typeof RegistryEntry>;

export interface Registry<S extends ReadableStore = Store> {
  readonly gpk: Uint8Array;
  readonly log: Log<S>;
  readonly entries: Shelf<RegistryEntry, S>;
}

const ADVICE = 'pass the store that setup was given';

/** The name of a group's books, from what identifies the group. */
export const booksOf = ({ Hb }: Suite, named: Uint8Array): Uint8Array => Hb('books', named).subarray(0, BOOKS_ID_SIZE);

const prefixOf = (books: Uint8Array): string => `${toHex(books)}/registry/`;

/** Writes a group's first record, and says whether the books were new. */
export function createRegistry(
  suite: Suite,
  store: Store,
  books: Uint8Array,
  cover: { seal: Uint8Array; exchange: Uint8Array; gpk: Uint8Array },
): Promise<boolean> {
  const key = `${prefixOf(books)}group`;
  const sealed = sealRecord(suite, cover.seal, key, cover.gpk);
  return store.add(key, suite.wire.write('record', Cover.encode({ exchange: cover.exchange, sealed })));
}

export async function openRegistry<S extends ReadableStore>(
  suite: Suite,
  store: S,
  books: Uint8Array,
  sealFor: (exchange: Uint8Array) => Uint8Array,
): Promise<Registry<S>> {
  const prefix = prefixOf(books);
  const record = await store.get(`${prefix}group`);
  if (record === undefined) fail('wrong-group', `the store holds no group ${toHex(books)}: ${ADVICE}`);
  suite.wire.expect('record', record);
  const { exchange, sealed } = Cover.decode(fieldsOf(record, 'record'));
  const seal = sealFor(exchange);
  // Groups in two stores have one name if they share an opener, but never one seal.
  const gpk = attempt(() => unsealRecord(seal, `${prefix}group`, sealed));
  return {
    gpk: gpk ?? fail('wrong-group', `the store's group ${toHex(books)} is not this key's: ${ADVICE}`),
    log: new Log(new Shelf(suite, store, `${prefix}log/`, seal, Revision)),
    entries: new Shelf(suite, store, `${prefix}entry/`, seal, RegistryEntry),
  };
}
