// The curve, encodings and hash of xaptum/ecdaa 1.0.0. A point is 04 ‖ x ‖ y, with c0 before c1 in G2, and the identity has
// no encoding. A hash is SHA-256 of its parts, joined with no lengths and no tag.
import { type Bytes, concat, join, split } from '../../core/bytes.js';
import { expectLength, type Sized } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import type { Options } from '../../core/options.js';
import { hashOnHost, LONG } from '../../hash/host.js';
import { finish, start } from '../../hash/sha256-blocks.js';
import { allZero, Fault, refuse } from '../../math/curves/encoding.js';
import type { CurveGroup, G1Point, G2Point, Pairing, Scalar } from '../../math/curves/groups.js';
import { loadBnP256 } from '../../math/curves/load-bn-p256.js';
import { type CurveSetting, curveSetting, type PairingSetting } from '../../proofs/curve-setting.js';
import type { Relation } from '../../proofs/schnorr.js';
import { createSuite } from '../../proofs/suite.js';

export const UNCOMPRESSED = 4;
/** Bytes of a coordinate, of a scalar, of a hash and of the TPM's nonce. */
export const WORD = 32;
export const POINT_SIZE = 65;

export interface Setting extends Omit<CurveSetting, 'curve'>, Pairing<'bn-p256'>, Pick<PairingSetting, 'pairsToOne'> {
  readonly Point: Sized<G1Point>;
  readonly Point2: Sized<G2Point>;
  /** `H`, big-endian and modulo q. */
  Hq(parts: readonly Uint8Array[]): Scalar;
}

export function H(parts: readonly Uint8Array[]): Bytes {
  const long = parts.some(({ length }) => length >= LONG) && hashOnHost(...parts);
  return long || finish(parts.reduce((hasher, part) => hasher.update(part), start()));
}

function uncompressed<P>(group: CurveGroup<P>, what: string, reorder: (xy: Uint8Array) => Uint8Array): Sized<P> {
  const [size, prefix] = [2 * group.size - 1, Uint8Array.of(UNCOMPRESSED)];
  return {
    size,
    encode: (point) => concat(prefix, reorder(group.toCoordinates(point))),
    decode(bytes) {
      expectLength(bytes, size, what);
      if (bytes[0] !== UNCOMPRESSED) fail('malformed', `${what} does not start with 04`);
      const xy = bytes.subarray(1);
      return allZero(xy) ? refuse(Fault.identity, what) : group.fromCoordinates(reorder(xy));
    },
  };
}

function swapHalves(xy: Uint8Array): Bytes {
  const [a, b, c, d] = split(xy, WORD);
  return join([b, a, d, c]);
}

export async function loadSetting(options: Options): Promise<Setting> {
  const suite = createSuite('tpm-daa', 'bn-p256', options);
  const pairing = await loadBnP256(options);
  const { Fr, G1, G2, GT } = pairing;
  return {
    ...curveSetting(pairing, suite),
    ...pairing,
    pairsToOne: (pairs) => GT.isOne(pairing.pair(pairs)),
    Point: uncompressed(G1, 'a G1 point', (xy) => xy),
    Point2: uncompressed(G2, 'a G2 point', swapHalves),
    Hq: (parts) => Fr.reduce(H(parts)),
  };
}

/** The rest of a `Relation` in this format, whose challenge hashes the commitments and then the points of `statement`. */
export function inFormat<P>(
  { Fr, Hq }: Setting,
  group: CurveGroup<P>,
  { encode }: Sized<P>,
  statement: readonly P[],
): Omit<Relation<P, never>, 'witnesses' | 'equations'> {
  return {
    group: { ...group, encodeAll: (points) => points.map((point) => encode(point)) },
    label: '',
    context: [],
    challenge: {
      size: Fr.size,
      hash: (_label, ...commitments) => Fr.encode(Hq([...commitments, ...statement.map((point) => encode(point))])),
      scalar: Fr.decode,
    },
  };
}
