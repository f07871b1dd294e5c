// The issuer's books. A store can only add a key that is absent, so every decision is the first write to some key.
//
// A name has a row of seats, numbered from 0, and an invitation is for one seat. A seat is filled once: by the member who
// joins, or by a blank that cancels its invitations. The name moves to its next seat when this one is blank or its member
// is revoked. Filling the seat is the last write of a join, so whoever can sign is in all the books already.
import { EMPTY, toHex, utf8 } from '../../core/bytes.js';
import { blob, rest, struct, text, u32, type ValueOf } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import type { Store } from '../../stores/store.js';
import { HASH, type IssuerKey } from '../formats.js';
import type { Frame } from '../frame.js';
import type { Entry, Gpk } from '../scheme.js';
import type { Log } from './log.js';
import { openRegistry, type Registry } from './registry.js';
import { Shelf } from './shelf.js';

const Mark = /* @__PURE__ */ struct({});
const Invited = /* @__PURE__ */ struct({ name: text, seat: u32 });
/** In a blank seat all but the name are empty. */
const Seat = /* @__PURE__ */ struct({ name: text, identity: blob, nonce: blob, requestHash: blob });
const Admitted = /* @__PURE__ */ struct({
  requestHash: HASH,
  epoch: u32,
  credential: blob,
  record: blob,
  index: blob,
  entry: rest,
});

export type Seat = ValueOf<typeof Seat>;
export type Admitted = ValueOf<typeof Admitted>;

export const isBlank = (seat: Seat): boolean => seat.identity.length === 0;
export const blankSeat = (name: string): Seat => ({ name, identity: EMPTY, nonce: EMPTY, requestHash: EMPTY });

export class Books {
  readonly log: Log;
  /** By the hash of the invitation's secret. They expire. */
  readonly invitations: Shelf<ValueOf<typeof Invited>>;
  /** By `seatPlace`: marks the seats that someone was invited to. */
  readonly offers: Shelf<object>;
  /** By `seatPlace`. */
  readonly seats: Shelf<Seat>;
  /** By identity. It also holds applicants who lost the race for a seat, and so never got their credential. */
  readonly members: Shelf<Admitted>;
  /** Marks the issuer's choices that must not repeat. */
  readonly choices: Shelf<object>;

  static async open(frame: Frame, store: Store, key: ValueOf<typeof IssuerKey>): Promise<Books> {
    return new Books(frame, store, key, await openRegistry(frame.scheme.kit, store, key.books, () => key.registrySeal));
  }

  private constructor(
    readonly frame: Frame,
    store: Store,
    readonly key: ValueOf<typeof IssuerKey>,
    private readonly registry: Registry,
  ) {
    const { kit } = frame.scheme;
    const prefix = toHex(key.books);
    this.log = registry.log;
    this.invitations = new Shelf(kit, store, `${prefix}/invitation/`, key.issuerSeal, Invited);
    this.offers = new Shelf(kit, store, `${prefix}/offer/`, key.issuerSeal, Mark);
    this.seats = new Shelf(kit, store, `${prefix}/seat/`, key.issuerSeal, Seat);
    this.members = new Shelf(kit, store, `${prefix}/member/`, key.issuerSeal, Admitted);
    this.choices = new Shelf(kit, store, `${prefix}/choice/`, key.issuerSeal, Mark);
  }

  /** The group's key in an epoch that `what` names. */
  group(epoch: number, what = 'group'): Gpk {
    return this.frame.group({ gpk: this.key.gpk, epoch, state: this.log.stateOf(epoch, what) });
  }

  seatPlace(name: string, number: number): string {
    return `${this.seats.hidden(utf8(name))}/${number}`;
  }

  /** The name's first seat that is empty or holds an unrevoked member, by the log as last read. */
  async currentSeat(name: string): Promise<{ number: number; seat?: Seat }> {
    for (let number = 0; ; number++) {
      const seat = await this.seats.get(this.seatPlace(name, number));
      if (!seat || !(isBlank(seat) || this.log.has(seat.identity))) return { number, seat };
    }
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
