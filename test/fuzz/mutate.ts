// Changes to a good value that keep enough of its structure to reach the decoders behind the header and the checksum.
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { bn254 } from '@noble/curves/bn254.js';
import { p256, p384 } from '@noble/curves/nist.js';
import { bigEndian, NOBLE } from '../math/curves/engines.js';
import { seeded } from '../support/basics.js';

export function diceOf(seed) {
  const bytes = seeded(seed);
  const below = (bound) => new DataView(bytes(4).buffer).getUint32(0) % Math.max(bound, 1);
  return { bytes, below, pick: (items) => items[below(items.length)] };
}

const around = (value, size) => [-1n, 0n, 1n].map((step) => bigEndian(value + step, size));
const flagged = (bytes, flags) => Uint8Array.of(bytes[0] | flags, ...bytes.subarray(1));
const COORDINATES = [
  ...[around(bls12_381.fields.Fp.ORDER, 48), around(1n, 48), around(1n, 96)].flat(),
  ...[around(bn254.fields.Fp.ORDER, 32), around(1n, 32), around(1n, 64)].flat(),
];

/** Scalars, coordinates and residues at the ends of their ranges, and points under every flag. */
const EDGES = [
  ...[bls12_381.fields.Fr, bn254.fields.Fr, p256.Point.Fn].flatMap(({ ORDER }) => around(ORDER, 32)),
  ...around(p384.Point.Fn.ORDER, 48),
  ...[NOBLE['bn-p256'].fields.Fr, NOBLE['bn-p256'].fields.Fp].flatMap(({ ORDER }) => around(ORDER, 32)),
  ...COORDINATES.flatMap((x) => [0, 0x40, 0x80, 0xa0, 0xc0, 0xe0].map((flags) => flagged(x, flags))),
  ...[
    ...around(p256.Point.Fp.ORDER, 32),
    ...around(1n, 32),
    ...around(p384.Point.Fp.ORDER, 48),
    ...around(1n, 48),
  ].flatMap((x) => [0, 2, 3].map((y) => Uint8Array.of(y, ...x))),
];
const SIZES = [1, 4, 16, 32, 33, 48, 49, 64, 96, 128, 256, 384];
const COUNTS = [0, 1, 2, 3, 255, 256, 65535, 2 ** 24, 2 ** 31 - 1, 2 ** 31, 2 ** 32 - 1];

const spliced = (bytes, at, length, part = []) =>
  new Uint8Array(Buffer.concat([bytes.subarray(0, at), Uint8Array.from(part), bytes.subarray(at + length)]));
const over = (bytes, at, part) => spliced(bytes, at, part.length, part).slice(0, bytes.length);

/** Where counts and lengths seem to be. */
const countsIn = (bytes) => [...bytes.keys()].filter((at) => at + 4 <= bytes.length && !bytes[at] && !bytes[at + 1]);

/** Probably the start of a field: some whole fields after a count, or before the end. */
function boundary(bytes, { below, pick }) {
  if (below(5) === 0) return below(bytes.length);
  const step = pick([16, 32, 32, 33, 48, 256]);
  const start = pick([0, 4, pick(countsIn(bytes)) + 4 || 0]);
  const distance = step * below(Math.ceil(bytes.length / step));
  return below(3) ? (start + distance) % Math.max(bytes.length, 1) : Math.max(0, bytes.length - step - distance);
}

const MUTATIONS = [
  (bytes, at, { below }) => over(bytes, below(bytes.length), [bytes[at] ^ (1 << below(8))]),
  (bytes, at, { pick }) => over(bytes, at, [bytes[at] ^ pick([1, 0x20, 0x40, 0x80])]),
  (bytes, at, { pick }) => over(bytes, at, pick(EDGES)),
  (bytes, at, { pick }) => over(bytes, at, pick(EDGES)),
  (bytes, at, { pick }) => over(bytes, at, new Uint8Array(pick(SIZES)).fill(pick([0, 255]))),
  (bytes, at, { pick }) => over(bytes, at, bigEndian(1n, pick(SIZES))),
  (bytes, at, dice) => over(bytes, at, dice.bytes(dice.pick(SIZES))),
  (bytes, at, dice) => over(bytes, at, bytes.subarray(boundary(bytes, dice)).subarray(0, dice.pick(SIZES))),
  (bytes, at, dice, donor) => over(bytes, at, donor.subarray(boundary(donor, dice)).subarray(0, dice.pick(SIZES))),
  (bytes, at, dice, donor) => spliced(bytes, at, bytes.length, donor.subarray(dice.pick([at, boundary(donor, dice)]))),
  (bytes, at, { pick }) => over(bytes, pick(countsIn(bytes)) ?? at, bigEndian(pick(COUNTS), 4)),
  (bytes, at, { pick }) => spliced(bytes, at, pick([...SIZES, bytes.length])),
  (bytes, at, { pick }) => spliced(bytes, at, 0, bytes.subarray(at, at + pick(SIZES))),
  (bytes, _, dice) => spliced(bytes, bytes.length, 0, dice.bytes(dice.pick(SIZES))),
  // A field grows or shrinks, and its length says so.
  (bytes, at, dice) => {
    const start = dice.pick(countsIn(bytes)) ?? at;
    const length = 256 * (bytes[start + 2] ?? 0) + (bytes[start + 3] ?? 0);
    const next = dice.pick([0, 1, Math.max(0, length - 1), length + 1, 2 * length, 70_000]);
    const body = over(dice.bytes(next), 0, bytes.subarray(start + 4, start + 4 + length));
    return spliced(bytes, start, 4 + length, Buffer.concat([bigEndian(next, 4), body]));
  },
  // A tag or a length of DER.
  (bytes, at, { pick }) => {
    const tags = [...bytes.keys()].filter(
      (i) => (bytes[i] === 0x30 || bytes[i] < 7) && (i < 40 || bytes[i + 1] >> 2 === 32),
    );
    const length = pick([[0], [1], [0x80], [0x81, 1], [0x82, 255, 255], [0x84, 255, 255, 255, 255], [255]]);
    return spliced(bytes, (pick(tags) ?? at) + 1, pick([1, 2, 3]), length);
  },
];

/** One change, or sometimes a few. `donor` is another good value, from which whole fields may come. */
export function mutated(bytes, donor, dice) {
  let result = bytes;
  do result = dice.pick(MUTATIONS)(result, boundary(result, dice), dice, donor);
  while (dice.below(4) === 0);
  return result;
}

const PIECES = [...'=.-_+/"\'“\n \0\u200b\ufeff\ud800éİ0Ag', '0x', '==', 'veilsig.', '-----', '😀'];

export function mutatedText(text, { below, pick }) {
  const at = pick([0, below(40), below(text.length), text.length - below(4)]);
  const piece = pick(PIECES).repeat(pick([0, 1, 1, 1, 2, 9, 50_000]));
  return text.slice(0, at) + piece + text.slice(at + pick([0, 0, 1, 1, 4, text.length]));
}
