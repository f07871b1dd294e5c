// A member who is far behind reads only the bases that its key is on, and of those only the part in G1.
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { beforeAll, describe, expect, test } from 'vitest';
import { concat, split } from '../../../../src/core/bytes.js';
import { Pacer } from '../../../../src/core/task.js';
import { decodeMany, decodeSummands, partInG1 } from '../../../../src/math/curves/decode-many.js';
import { loadPairingSetting } from '../../../../src/proofs/load-pairing.js';
import { credentialUpdate } from '../../../../src/schemes/group/certificate/update.js';
import { bigEndian } from '../../../math/curves/engines.js';
import { codeOf } from '../../../support/basics.js';

const setting = await loadPairingSetting('xsgs', {});
const { Fr, G1, G2 } = setting;
const point = () => G1.mul(G1.base, setting.scalar());

/** An encoding moved by ± the point (0, 2), of order 3, which no pairing sees. */
function outside(bytes, sign) {
  const { Point } = bls12_381.G1;
  const { Fp } = bls12_381.fields;
  const { x, y } = Point.fromBytes(bytes).toAffine();
  const slope = Fp.div(Fp.sub(y, Fp.create(2n * sign)), x);
  const X = Fp.sub(Fp.sqr(slope), x);
  const Y = Fp.sub(Fp.mul(slope, Fp.sub(x, X)), y);
  return bigEndian(X | ((2n * Y > Fp.ORDER ? 0xa0n : 0x80n) << 376n), 48);
}

describe('decodeMany', () => {
  const good = Array.from({ length: 400 }, () => G1.encode(point()));
  const decoding = (encodings) => decodeMany(setting, encodings, new Pacer());

  test('gives the points that decode gives', async () => {
    expect((await decoding(good)).map((P) => G1.encode(P))).toEqual(good);
  });

  test('refuses one point outside the subgroup, and two whose errors cancel', async () => {
    const one = good.with(399, outside(good[399], 1n));
    await expect(decoding(one)).rejects.toThrow('outside the subgroup');
    await expect(decoding(one.with(0, outside(good[0], -1n)))).rejects.toThrow('outside the subgroup');
  });

  test('refuses the identity and a point off the curve', async () => {
    await expect(decoding(good.with(7, G1.encode(G1.zero)))).rejects.toThrow('is the identity');
    await expect(decoding(good.with(7, bigEndian((0x80n << 376n) + 1n, 48)))).rejects.toThrow('not on the curve');
  });
});

test.each(['wasm', 'js'])(
  '%s: a sum of points outside the subgroup has the part in G1 of the true sum',
  async (backend) => {
    const own = await loadPairingSetting('xsgs', { backend });
    const good = [point(), point(), point()].map((P) => G1.encode(P));
    const moved = await decodeSummands(own, good.with(1, outside(good[1], 1n)), new Pacer());
    const k = own.scalars(3);
    const expected = own.G1.encode(own.G1.msm(good.map((bytes, i) => [own.G1.decode(bytes), k[i]])));
    for (const sum of [own.G1.msm, own.G1.msmVartime]) {
      expect(own.G1.encode(partInG1(own, sum(moved.map((P, i) => [P, k[i]]))))).toEqual(expected);
    }
    expect(own.G1.encode(partInG1(own, moved[1]))).toEqual(good[1]);
  },
);

describe('140 missed records', () => {
  const shape = { moving: ['K', 'H', 'F'], sign: '+', issuedOn: ['F'], ownOn: 'H' };
  const [USED, UNUSED, AT] = [[0, 2, 3], 1, 70];
  const update = credentialUpdate(setting, shape);
  const [γ, x, own, a] = setting.scalars(4);
  const bases = { G: G1.base, K: point(), H: point(), F: point() };
  const group = { bases, W: G2.mul(G2.base, γ), N: G2.base };
  const certificate = (G, H, F) => G1.mul(G1.add(G, G1.add(G1.mul(H, own), G1.mul(F, a))), Fr.inv(Fr.add(γ, x)));
  const key = { A: certificate(bases.G, bases.H, bases.F), x, own, issued: [a] };
  const records = setting.scalars(140).map((one) => Fr.encode(one));
  const history = (revoked) => update.revoke(Fr.encode(γ), group, revoked, new Pacer());
  const apply = (given) => update.apply(key, group, given, new Pacer());
  const pointsOf = ({ state }) => split(state.subarray(0, -G2.size), G1.size);
  const shift = (by) => (bytes) => G1.encode(G1.add(G1.decode(bytes), by));
  function changed(given, at, place, change) {
    const points = pointsOf(given[at]);
    const state = concat(...points.with(place, change(points[place])), given[at].state.subarray(-G2.size));
    return given.with(at, { ...given[at], state });
  }
  const expectRight = async (given) =>
    expect(G1.encode((await apply(given)).A)).toEqual(
      G1.encode(certificate(...USED.map((place) => G1.decode(pointsOf(given.at(-1))[place])))),
    );
  let steps: Awaited<ReturnType<typeof history>>;
  beforeAll(async () => {
    steps = await history(records);
  });

  test('give the certificate that the issuer would, or say that the member is revoked', async () => {
    await expectRight(steps);
    expect(await codeOf(async () => apply(await history(records.with(AT, Fr.encode(x)))))).toBe('revoked');
  });

  test('are refused if one is skipped, repeated, swapped or altered', async () => {
    const forgeries = [
      steps.toSpliced(AT, 1),
      steps.with(AT, steps[AT - 1]),
      steps.with(AT, steps[AT + 1]).with(AT + 1, steps[AT]),
      steps.with(AT, { ...steps[AT], record: Fr.encode(x) }),
      ...USED.map((place) => changed(steps, AT, place, shift(point()))),
    ];
    for (const forged of forgeries) expect(await codeOf(() => apply(forged))).toBe('invalid-proof');
    const orderThree = bigEndian(0x80n << 376n, 48);
    expect(await codeOf(() => apply(changed(steps, AT, 2, () => orderThree)))).toBe('invalid-proof');
    expect(await codeOf(() => apply(steps.with(AT, { ...steps[AT], state: steps[AT].state.subarray(0, -1) })))).toBe(
      'malformed',
    );
  });

  test("are refused with changes that cancel for this member's secrets alone", async () => {
    const Δ = point();
    const forOwn = changed(changed(steps, AT, 2, shift(Δ)), AT, 0, shift(G1.neg(G1.mul(Δ, own))));
    const gap = Fr.sub(x, Fr.decode(records[AT]));
    const forX = changed(changed(steps, AT + 1, 0, shift(Δ)), AT, 0, shift(G1.mul(Δ, gap)));
    for (const forged of [forOwn, forX]) expect(await codeOf(() => apply(forged))).toBe('invalid-proof');
  });

  test('with parts outside the subgroup give the right key, and followers and a member less far behind refuse them', async () => {
    const moved = (given, at) => changed(given, at, USED[at % USED.length], (bytes) => outside(bytes, 1n));
    const forged = [0, 1, 2, AT, AT + 1, 138].reduce(moved, steps);
    await expectRight(forged);
    await expect(update.follows(group, forged, new Pacer())).rejects.toThrow('outside the subgroup');
    await expect(apply(forged.slice(0, 3))).rejects.toThrow('outside the subgroup');
  });

  test('with another base altered give the right key, and followers and a member less far behind refuse them', async () => {
    const forged = changed(steps, AT, UNUSED, shift(point()));
    await expectRight(forged);
    expect(await update.follows(group, steps, new Pacer())).toBe(true);
    expect(await update.follows(group, forged, new Pacer())).toBe(false);
    expect(await codeOf(() => apply(forged.slice(0, 128)))).toBe('invalid-proof');
  });
});
