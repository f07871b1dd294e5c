// Replaces the issuer's key. The new secret comes from the root's and from a seed that is filed first, and the log's record
// comes last, so a rotation that was cut off goes on where it was.
import { type Bytes, toHex } from '../../../core/bytes.js';
import { fail } from '../../../core/errors.js';
import type { Pacer } from '../../../core/task.js';
import { type Books, blankSeat, isBlank, personOf } from '../books/books.js';
import type { Generation } from '../books/generation.js';
import { type Closing, expectInTime } from '../checkpoint.js';
import { IssuerKey, RefreshMessage } from '../formats.js';

/** Members whose records are read and written at once. */
const BLOCK_SIZE = 32;

/**
 * Certifies each live member under this secret, and blanks the seats that are on offer, so that nobody joins unseen. Under
 * the next generation's secret it leaves out whoever has no certificate in this one: an earlier key can fill a seat.
 */
export async function recertify(books: Books, generation: Generation, secret: Uint8Array, pacer: Pacer): Promise<void> {
  const { offers, seats, log } = books;
  const origin = books.group(0);
  const isNext = generation.scheme.numberOf(secret) > generation.number;

  async function visit(place: string): Promise<void> {
    const seat = (await seats.get(place)) ?? (await seats.settle(place, blankSeat('')));
    if (isBlank(seat) || log.history.has(seat.identity)) return;
    const { record } = await books.admitted(seat.identity);
    if (await generation.certifies(seat.identity, record, secret)) return;
    if (isNext && !(await generation.upholds(seat.identity, record))) return;
    const entry = generation.scheme.entry(secret, origin, record);
    if (entry) await books.register(seat.name, personOf(seat), entry);
    await generation.certify(seat.identity, record, secret);
  }

  let [done, total] = [0, 0];
  for await (const _ of offers.list()) if (++total % 1024 === 0) await pacer.breathe();
  const size = books.protocol.scheme.setting.backend === 'wasm' ? BLOCK_SIZE : 1;
  const block: string[] = [];
  async function flush(): Promise<void> {
    done += (await Promise.all(block.splice(0).map(visit))).length;
    await pacer.step(done, Math.max(done, total));
  }
  for await (const [key] of offers.list()) if (block.push(offers.placeIn(key)) === size) await flush();
  await flush();
}

interface Rotation {
  rootSecret: Uint8Array;
  closing: Closing;
  pacer: Pacer;
}

export async function rotate(books: Books, generation: Generation, { rootSecret, closing, pacer }: Rotation) {
  const { log, protocol, key } = books;
  const { scheme, seeds } = generation;
  const number = generation.number + 1;
  const secretFrom = (seed: Uint8Array): Uint8Array => scheme.secret(rootSecret, books.group(0), number, seed);
  const fresh = protocol.scheme.setting.randomBytes(32);
  secretFrom(fresh); // refuses a wrong root key before any write

  // The log has this rotation already if a call was cut off before it returned, or if a twin came first.
  const ended = (): boolean => generation.logged.number === number;
  const filed = await seeds.get(`${number}`);
  if (!filed || !ended()) await generation.takeOver();
  await books.expectRestored();
  if (!ended()) expectInTime(books, closing, 'the key was not replaced');
  const secret = secretFrom((filed ?? (await seeds.settle(`${number}`, { seed: fresh }))).seed);
  await log.catchUp(); // a twin may have ended, and the seats on offer would then be the next generation's
  if (!ended()) {
    generation.expectCurrent();
    await recertify(books, generation, secret, pacer);
  }
  while (!ended()) {
    generation.expectCurrent();
    expectInTime(books, closing, 'the rotation is unfinished');
    const { revision, epoch } = log.history;
    const steps = [scheme.start(rootSecret, secret, books.group(epoch), closing.checkpoint)];
    await log.append(revision, { members: [], tokens: [], signatures: [], steps });
  }
  if (!scheme.fits(secret, books.group(generation.logged.firstEpoch))) generation.expectCurrent();
  const issuerKey = protocol.wire.write('issuer-key', IssuerKey.encode({ ...key, secret }));
  return { issuerKey, groupKey: books.groupKey() };
}

/** A live member's credential in this epoch. */
export async function recertified(
  books: Books,
  generation: Generation,
  identity: Uint8Array,
  epoch: number,
): Promise<Bytes> {
  await books.expectRestored(); // the revocation of this member may be among what is still to come
  const { record } = await books.admitted(identity);
  if (!(await generation.upholds(identity, record))) {
    if (books.log.history.has(identity)) fail('revoked', `device ${toHex(identity)} has been revoked`);
    fail('unknown-member', `device ${toHex(identity)} has no certificate of this issuer key: revoke its name`);
  }
  const origin = books.group(0);
  const credential = generation.scheme.credential(books.secretOf(epoch), origin, record);
  return books.protocol.wire.write(
    'refresh',
    RefreshMessage.encode({ gid0: origin.gid0, identity, epoch, credential }),
  );
}
