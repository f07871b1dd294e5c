// A checkpoint is any 32 bytes, and speaks for one epoch: in the record that ends another, it would fail an honest audit.
// One that a scheme has made starts with a label that names its epoch. Any other is for the epoch in which it is passed.
import { type Bytes, concat, EMPTY, equalBytes } from '../../core/bytes.js';
import { u32 } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import { describe, viewOf } from '../../core/input.js';
import type { Books } from './books/books.js';

export const CHECKPOINT_SIZE = 32;

/** A label is these bytes, with which no text starts, and then the epoch. */
const MARK = /* @__PURE__ */ Uint8Array.of(0xc1, 0xec);
const LABEL_SIZE = 6;

/** A checkpoint or nothing, and the epoch that it is for. */
export interface Closing {
  readonly checkpoint: Uint8Array;
  readonly epoch: number;
}

/** A copy of a caller's checkpoint, or nothing. */
export function checkpointOf(given: unknown): Uint8Array {
  if (given === undefined) return EMPTY;
  const bytes = viewOf(given);
  if (bytes?.length === CHECKPOINT_SIZE) return bytes.slice();
  const found = bytes ? `${bytes.length} bytes` : describe(given);
  return fail('invalid-argument', `a checkpoint must be ${CHECKPOINT_SIZE} bytes, not ${found}`);
}

export const labelled = (epoch: number, hash: Uint8Array): Bytes =>
  concat(MARK, u32.encode(epoch), hash.subarray(LABEL_SIZE));

/** Whether a checkpoint was made from this hash, which must itself depend on the epoch. */
export const hasHash = (checkpoint: Uint8Array, hash: Uint8Array): boolean =>
  equalBytes(checkpoint.subarray(LABEL_SIZE), hash.subarray(LABEL_SIZE));

/** For a checkpoint that is passed now. A label of an epoch that is still to come is taken for chance. */
export async function closingOf(opened: () => Promise<Books>, checkpoint: Uint8Array): Promise<Closing> {
  if (checkpoint.length === 0) return { checkpoint, epoch: 0 };
  const { log } = await opened();
  await log.catchUp();
  const isLabelled = equalBytes(checkpoint.subarray(0, MARK.length), MARK);
  const named = isLabelled ? u32.decode(checkpoint.subarray(MARK.length, LABEL_SIZE)) : Number.POSITIVE_INFINITY;
  return { checkpoint, epoch: Math.min(named, log.history.epoch) };
}

/** Whether the log has this checkpoint already, as a repeated call finds it. */
export function isLogged({ log: { history }, protocol }: Books, { checkpoint, epoch }: Closing): boolean {
  const step = history.steps[epoch] ?? history.stepsAfter(history.revision - 1)[0];
  return equalBytes((step && protocol.scheme.revocation.generations?.checkpointOf(step)) ?? EMPTY, checkpoint);
}

/** Refuses a checkpoint whose epoch has ended, by the log as last read. `outcome` says what was therefore not done. */
export function expectInTime({ log: { history } }: Books, { checkpoint, epoch }: Closing, outcome: string): void {
  if (checkpoint.length === 0 || epoch === history.epoch) return;
  const cause = `the checkpoint is for epoch ${epoch}, which another revocation has ended, so ${outcome}`;
  fail('stale-key', `${cause}: call again with a checkpoint of epoch ${history.epoch}`);
}
