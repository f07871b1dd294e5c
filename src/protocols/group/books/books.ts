// The issuer's books. A store can only add a key that is absent, so every decision is the first write to some key.
//
// A name has a row of seats, numbered from 0, and an invitation is for one seat. A seat is filled once: by the member who
// joins, or by a blank that cancels its invitations. The name moves to its next seat when this one is blank or its member
// is revoked. Filling the seat is the last write of a join, so whoever can sign is in all the books already.
//
// Names that differ only in their Unicode form share a row, under the composed form. Stored books can also have a row
// under another form, which is then that name's too.
import { hexToBytes } from '@noble/hashes/utils.js';
import { type Bytes, concat, EMPTY, toHex, utf8 } from '../../../core/bytes.js';
import { blob, fixed, rest, type Struct, struct, text, u32, type ValueOf } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import type { Store } from '../../../stores/store.js';
import { lostRecords, Witness } from '../../../stores/witness.js';
import { HASH, type IssuerKey, writeGroupKey } from '../formats.js';
import type { GroupProtocol } from '../protocol.js';
import type { AnyScheme, Entry, Gpk } from '../scheme.js';
import { Bans } from './bans.js';
import { Generation, Marked, Seed } from './generation.js';
import { type Log, RESTORE } from './log.js';
import { openRegistry, type Registry, signposts } from './registry.js';
import { SealedRecords } from './sealed.js';
import { Turn } from './turn.js';

const Mark = /* @__PURE__ */ struct({});
/**
 * `row` is the spelling that the seat's row is under. It is empty if that is the name's own. `expected` is the identity
 * that a returning name must bring, and `voucher` shows that this generation's issuer wrote all the rest.
 */
function invitedLayout({ attributes, device, revocation }: AnyScheme): Struct<Invited> {
  const [values, expected, voucher] = [attributes, device, revocation.generations].map((has) =>
    has ? blob : fixed(0),
  );
  return struct({ name: text, seat: u32, attributes: values, expected, voucher, row: rest });
}
/**
 * In a blank seat all but the name are empty. In a scheme with devices, `identity` is the device's, here and wherever the
 * books name a key, and `person` is a `Person`.
 */
const Seat = /* @__PURE__ */ struct({ name: text, identity: blob, nonce: blob, requestHash: blob, person: rest });
/** The credential is here and not in `members`, where an earlier issuer key could read that of an applicant with no seat. */
export const Person = /* @__PURE__ */ struct({ identity: HASH, credential: blob, attributes: rest });
const Owner = /* @__PURE__ */ struct({ name: text, identity: HASH });
const Admitted = /* @__PURE__ */ struct({
  requestHash: HASH,
  epoch: u32,
  credential: blob,
  record: blob,
  index: blob,
  entry: rest,
});

export type Invited = { name: string; seat: number } & Record<
  'attributes' | 'expected' | 'voucher' | 'row',
  Uint8Array
>;
export type Seat = ValueOf<typeof Seat>;
export type Admitted = ValueOf<typeof Admitted>;

/** The first seat of a row that is empty or holds an unrevoked member. */
export interface Standing {
  readonly row: string;
  readonly number: number;
  readonly place: string;
  readonly seat?: Seat;
  /** The last of the earlier seats that has had a member. */
  readonly former?: Seat;
}

export const isBlank = (seat: Seat): boolean => seat.identity.length === 0;
export const blankSeat = (name: string): Seat => ({
  name,
  identity: EMPTY,
  nonce: EMPTY,
  requestHash: EMPTY,
  person: EMPTY,
});
/** The public identity of a seat's member. */
export const personOf = ({ identity, person }: Seat): Uint8Array =>
  person.length > 0 ? Person.decode(person).identity : identity;

export class Books {
  readonly log: Log;
  /** By the hash of the invitation's secret. They expire. */
  readonly invitations: SealedRecords<Invited>;
  /** By `seatPlace`: marks the seats that someone was invited to. */
  readonly offers: SealedRecords<object>;
  /** By `seatPlace`. */
  readonly seats: SealedRecords<Seat>;
  /** By identity. It also holds applicants who lost the race for a seat, and so never got their credential. */
  readonly members: SealedRecords<Admitted>;
  /** Marks the issuer's choices that must not repeat. */
  readonly choices: SealedRecords<object>;
  /** Marks the revisions that `restore` has set out to bring back. */
  readonly restoring: SealedRecords<object>;
  /** In a scheme with devices, by what fixes a member's tags. */
  readonly owners: SealedRecords<ValueOf<typeof Owner>>;
  readonly bans: Bans;
  readonly generation: Generation | undefined;
  /** The last lasting record that this issuer filed, and the last that the store was then seen to keep. */
  #filed: Witness | undefined;
  #kept: Witness | undefined;
  #signposted = false;

  static async open(protocol: GroupProtocol, store: Store, key: ValueOf<typeof IssuerKey>): Promise<Books> {
    const registry = await openRegistry(protocol.scheme.setting, store, key.books, () => key.registrySeal);
    return new Books(protocol, store, key, registry);
  }

  private constructor(
    readonly protocol: GroupProtocol,
    private readonly store: Store,
    readonly key: ValueOf<typeof IssuerKey>,
    private readonly registry: Registry,
  ) {
    const watched: Store = {
      ...store,
      add: async (place, record, options) => {
        const added = await store.add(place, record, options);
        if (added && !options) this.#filed = new Witness(place, record);
        return added;
      },
    };
    const records = <T>(name: string, layout: Struct<T>, on = watched): SealedRecords<T> =>
      new SealedRecords(protocol.scheme.setting, on, `${toHex(key.books)}/${name}/`, key.issuerSeal, layout);
    this.log = registry.log;
    this.invitations = records('invitation', invitedLayout(protocol.scheme));
    this.offers = records('offer', Mark);
    this.seats = records('seat', Seat);
    this.members = records('member', Admitted);
    this.choices = records('choice', Mark);
    this.restoring = records('restoring', Mark);
    this.owners = records('owner', Owner);
    this.bans = new Bans(records('ban', Mark));
    const { generations } = protocol.scheme.revocation;
    // A seed is removed in time, so it is not watched.
    this.generation =
      generations && new Generation(this, generations, records('mark', Marked), records('rotation', Seed, store));
  }

  /** Runs work that writes, with the log up to date. It refuses if the store has lost records, before or meanwhile. */
  async writing<T>(work: () => Promise<T>, anyGeneration = false): Promise<T> {
    const expectKept = async (...records: (Witness | undefined)[]): Promise<void> => {
      const lost = [...new Set(records)].map((record) => record?.isLostFrom(this.store));
      if ((await Promise.all([...lost, this.log.expectIntact()])).includes(true)) lostRecords(RESTORE);
    };
    const before = this.#kept;
    await Promise.all([expectKept(before), this.log.catchUp()]);
    if (!anyGeneration) await this.generation?.takeOver();
    const result = await work();
    // A call that ended meanwhile has left a later record to look for.
    const [kept, filed] = [this.#kept, this.#filed];
    await expectKept(before, kept);
    if (this.#kept === kept) this.#kept = filed;
    return result;
  }

  /** Refuses to go on from a revision at which a restore was cut off. */
  async expectRestored(): Promise<void> {
    const { revision } = this.log.history;
    if (await this.restoring.get(`${revision + 1}`)) {
      fail('unavailable', `a restore was cut off at revision ${revision}: call issuer.restore again`);
    }
  }

  /** A group key by the log as last read. */
  groupKey(since = 0, revision = this.log.history.revision): Bytes {
    const { history } = this.log;
    this.generation?.expectGenuine();
    if (revision > history.revision)
      fail('stale-key', `the books end at revision ${history.revision}, before ${revision}`);
    const advice = 'use a copy of that group key, or finish the restore';
    const current =
      history.at(revision) ?? fail('stale-key', `revision ${revision} was lost with the store: ${advice}`);
    const { epoch, state } = current.view;
    const steps = history.stepsAfter(since, this.protocol.generation(state).firstEpoch, epoch);
    const published = steps.filter(({ record }) => record.length > 0);
    return writeGroupKey(this.protocol.wire, current, published);
  }

  /** Lets `follow` find these books. */
  async signpost(): Promise<void> {
    if (this.#signposted || !this.protocol.scheme.ownOpenerKey) return;
    const posts = signposts(this.protocol, this.store, this.key.gpk);
    if (!(await posts.get('books'))) {
      await this.log.expectIntact();
      await posts.add('books', this.key);
    }
    this.#signposted = true;
  }

  turn(): Turn {
    return new Turn(this.protocol.scheme.setting, this.store, this.key.books);
  }

  /** The group's key in an epoch that `what` names. */
  group(epoch: number, what = 'group'): Gpk {
    return this.protocol.group({ gpk: this.key.gpk, epoch, state: this.log.history.stateOf(epoch, what) });
  }

  /** A refresh's record is its fresh randomness. The seed holds the one before too, so that a fork shows. */
  seedOf(record: Uint8Array, before: Uint8Array = EMPTY): Uint8Array {
    return record.length === 0 ? EMPTY : concat(record, before);
  }

  secretFrom(epoch: number, seed: Uint8Array): Uint8Array {
    const { secret } = this.key;
    return (epoch > 0 && this.protocol.scheme.revocation.refresh?.secret?.(secret, epoch, seed)) || secret;
  }

  /** The issuer's secret in an epoch that the log has reached. */
  secretOf(epoch: number): Uint8Array {
    if (this.generation) return this.generation.secretOf(epoch);
    const { steps } = this.log.history;
    return this.secretFrom(epoch, this.seedOf(steps[epoch - 1]?.record ?? EMPTY, steps[epoch - 2]?.record));
  }

  seatPlace(row: Uint8Array, number: number): string {
    return `${this.seats.hidden(row)}/${number}`;
  }

  invitedPlace({ name, seat, row }: Invited): string {
    return this.seatPlace(row.length > 0 ? row : utf8(name), seat);
  }

  /** Where a row stands, from seat `first` on, by the log as last read. */
  async standing(row: string, first = 0): Promise<Standing> {
    for (let number = first, former: Seat | undefined; ; number++) {
      const place = this.seatPlace(utf8(row), number);
      const seat = await this.seats.get(place);
      if (!seat || !(isBlank(seat) || this.log.history.has(seat.identity))) return { row, number, place, seat, former };
      if (!isBlank(seat)) former = seat;
    }
  }

  /** The rows of a name that was ever invited, those with a member first. With `orNew`, any other name gets its first. */
  async rowsOf(name: string, orNew = false): Promise<Standing[]> {
    const [composed, rows] = [name.normalize(), [] as Standing[]];
    const forms = new Set([name, composed, name.normalize('NFD')]);
    if (orNew && forms.size === 1) return [await this.standing(name)];
    let fresh: Standing | undefined;
    for (const row of forms) {
      const standing = await this.standing(row);
      if (standing.seat || standing.number > 0 || (await this.offers.get(standing.place))) rows.push(standing);
      else if (row === composed) fresh = standing;
    }
    if (orNew && fresh && rows.length === 0) return [fresh];
    return rows.sort((a, b) => Number(!a.seat) - Number(!b.seat));
  }

  /** Removes every invitation whose seat is empty. */
  async cancelInvitations(): Promise<void> {
    for await (const [key, record] of this.invitations.list()) {
      const invited = this.invitations.open(key, record);
      if (!(await this.seats.get(this.invitedPlace(invited)))) await this.store.remove(key, record);
    }
  }

  /** The identity in a store key of `members`. */
  identityAt(key: string): Uint8Array {
    return hexToBytes(key.slice(key.lastIndexOf('/') + 1));
  }

  /** The record of someone who has a seat. */
  async admitted(identity: Uint8Array): Promise<Admitted> {
    const admitted = await this.members.get(toHex(identity));
    return admitted ?? fail('unavailable', `the store has lost the record of member ${toHex(identity)}: restore it`);
  }

  /** Files what the opener needs. Call it before the credential leaves. */
  async register(name: string, identity: Uint8Array, { index, value }: Entry): Promise<void> {
    const { entries } = this.registry;
    await entries.add(entries.hidden(index?.length ? index : identity), { identity, name, value });
  }
}
