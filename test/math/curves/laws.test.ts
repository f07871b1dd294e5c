// Seeded properties against noble, with scalars and points at their edges.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { join } from '../../../src/core/bytes.js';
import { attempt } from '../../../src/core/errors.js';
import { flipped, hex, seeded } from '../../support/basics.js';
import { remembering } from '../../support/remembering.js';
import {
  ALL_CURVES,
  BUILDS,
  bigEndian,
  coordinatesOf,
  ENGINES,
  integer,
  load,
  NOBLE,
  PAIRING_CURVES,
} from './engines.js';

const holds = (numRuns, ...property) => fc.assert(fc.property(...property), { seed: 20261225, numRuns });

/** BN P-256 has the code of BN254, and only other constants. */
const runsOn = (curve, runs) => (curve === 'bn-p256' ? Math.ceil(runs / 4) : runs);

/** Scalars at which a split or a recoding changes its shape. */
function edgesOf(curve, q) {
  const z =
    { 'bls12-381': 0xd201000000010000n, bn254: 4965661367192848881n, 'bn-p256': 0x6882f5c030b0a801n }[curve] ??
    1n << 64n;
  const near = [
    0n,
    16n,
    32n,
    q / 2n,
    1n << 64n,
    1n << 127n,
    1n << 128n,
    1n << 253n,
    1n << BigInt(q.toString(2).length - 1),
    z,
    z ** 2n,
    z ** 2n / 2n,
    z ** 3n,
    6n * z ** 2n,
  ];
  return near.flatMap((x) => [x - 1n, x, x + 1n]).map((x) => ((x % q) + q) % q);
}

const pointGroups = [...ALL_CURVES.map((curve) => [curve, 'G1']), ...PAIRING_CURVES.map((curve) => [curve, 'G2'])];

// Noble is far slower than what it checks, and every engine asks it the same questions.
const multipleOf = remembering((curve, name, k) => NOBLE[curve][name].Point.BASE.multiplyUnsafe(k));
const coordinatesOfMultiple = remembering((curve, name, k) =>
  coordinatesOf(multipleOf(curve, name, k), NOBLE[curve].G1.Point.Fp.BYTES),
);
const basePairing = remembering((curve) =>
  NOBLE[curve].pairing(NOBLE[curve].G1.Point.BASE, NOBLE[curve].G2.Point.BASE),
);
const pairingPower = remembering((curve, k) => {
  const { Fp12 } = NOBLE[curve].fields;
  return hex(Fp12.toBytes(Fp12.pow(basePairing(curve), k)));
});

describe.each(ENGINES)('%s', (engine) => {
  const runs = engine === 'js' ? 3 : 25;

  test.each(ALL_CURVES)('scalars of %s are the integers modulo q', async (curve) => {
    const { Fr, order: q } = await load(curve, engine);
    const { Fn } = NOBLE[curve].G1.Point;
    const any = fc.oneof(fc.constantFrom(...edgesOf(curve, q)), fc.bigInt(0n, q - 1n));
    const [into, out] = [(x) => Fr.decode(bigEndian(x, Fr.size)), (k) => integer(Fr.encode(k))];
    expect(q).toBe(Fn.ORDER);
    holds(300, any, any, any, (a, b, c) => {
      const [x, y, z] = [a, b, c].map(into);
      expect([Fr.add(x, y), Fr.sub(x, y), Fr.mul(x, y), Fr.neg(x), Fr.respond(x, y, z), Fr.inv(x)].map(out)).toEqual([
        ...[Fn.add(a, b), Fn.sub(a, b), Fn.mul(a, b), Fn.neg(a), Fn.add(a, Fn.mul(b, c))],
        a === 0n ? 0n : Fn.inv(a),
      ]);
      expect([Fr.equals(x, y), Fr.isZero(x)]).toEqual([a === b, a === 0n]);
    });
    const allOnes = fc.nat(200).map((length) => new Uint8Array(length).fill(255));
    holds(200, fc.oneof(fc.uint8Array({ maxLength: 200, size: 'max' }), allOnes), (bytes) => {
      expect(out(Fr.reduce(bytes))).toBe(integer(bytes) % q);
    });
    for (const large of [q, q + 1n, 256n ** BigInt(Fr.size) - 1n]) expect(() => into(large)).toThrow(/not reduced/);
  });

  describe.each(pointGroups)('%s %s', (curve, name) => {
    const { Point } = NOBLE[curve][name];
    const q = Point.Fn.ORDER;
    const any = fc.oneof(fc.constantFrom(...edgesOf(curve, q)), fc.bigInt(0n, q - 1n));
    const coordinates = (k) => coordinatesOfMultiple(curve, name, ((k % q) + q) % q);

    async function setUp() {
      const math = await load(curve, engine);
      const group = math[name];
      return {
        group,
        scalar: (k) => math.Fr.decode(bigEndian(k, math.Fr.size)),
        point: (k) => group.fromCoordinates(coordinates(k)),
        expectMultiple: (P, k) => expect(hex(group.toCoordinates(P)), `${k}`).toBe(hex(coordinates(k))),
      };
    }

    test('addition is complete', async () => {
      const { group, point, expectMultiple } = await setUp();
      holds(runsOn(curve, runs), any, any, (a, b) => {
        const [P, Q] = [point(a), point(b)];
        expectMultiple(group.add(P, Q), a + b);
        expectMultiple(group.add(P, P), 2n * a);
        expectMultiple(group.sub(P, P), 0n);
        expectMultiple(group.add(group.zero, group.neg(P)), -a);
        expect([group.equals(P, Q), group.equals(group.sub(group.add(P, Q), Q), P)]).toEqual([a === b, true]);
        expect([group.isZero(P), group.equals(P, group.neg(P))]).toEqual([a === 0n, a === 0n]);
      });
    });

    test('k·P is the same with a table, without one and in variable time', async () => {
      const { group, point, scalar, expectMultiple } = await setUp();
      const [plain, tabled] = [point(7n), group.fixed(point(7n))];
      for (let i = 0; i < 10; i++) group.mul(tabled, scalar(1n));
      const check = (k) => {
        for (const P of [plain, tabled]) {
          expectMultiple(group.mul(P, scalar(k)), 7n * k);
          expectMultiple(group.msmVartime([[P, scalar(k)]]), 7n * k);
        }
        for (const bases of [[tabled, plain], Array(engine === 'js' ? 1 : 17).fill(tabled)]) {
          const products = group.mulEach(bases.map((P, i) => [P, scalar(i % 3 === 1 ? 0n : k)]));
          for (const i of new Set([0, 1 % bases.length, bases.length - 1]))
            expectMultiple(products[i], i % 3 === 1 ? 0n : 7n * k);
        }
        expectMultiple(group.mul(group.fixed(group.zero), scalar(k)), 0n);
      };
      (engine === 'js' ? [0n, 1n, q - 1n] : edgesOf(curve, q)).forEach(check);
      holds(runsOn(curve, runs), fc.bigInt(0n, q - 1n), check);
    });

    test.each(engine === 'js' ? [0, 2, 3, 70] : [0, 2, 17, 31, 64, 127, 1100])('a sum of %i terms', async (count) => {
      const { group, point, scalar, expectMultiple } = await setUp();
      const random = seeded(`${curve} ${count}`);
      // Few distinct points, so that equal and opposite ones meet in tables and buckets.
      const logs = [1n, 5n, q - 5n, 0n, integer(random(31))];
      const points = [group.base, ...logs.slice(1).map(point)];
      const edges = edgesOf(curve, q);
      const ks = Array.from({ length: count }, (_, i) =>
        i % 3 ? integer(random(i % 2 ? 16 : 40)) % q : edges[i % edges.length],
      );
      const terms = ks.map((k, i) => [points[(i + 1) % 5], scalar(k)]);
      const total = ks.reduce((sum, k, i) => sum + k * logs[(i + 1) % 5], 0n);
      expectMultiple(group.msmVartime(terms), total);
      if (count < 32) expectMultiple(group.msm(terms), total);
    });

    test('encodings round-trip, one by one and all at once', async () => {
      const { group, point, scalar } = await setUp();
      const points = Array.from({ length: 70 }, (_, i) => (i % 9 === 4 ? group.zero : point(BigInt(i + 1))));
      points.push(group.mul(points[2], scalar(q - 2n)));
      const encoded = group.encodeAll(points);
      expect(encoded).toEqual(points.map((P) => group.encode(P)));
      for (const i of [0, 1, 2, 3, 4, 70]) expect(group.equals(group.decodeOrZero(encoded[i]), points[i])).toBe(true);
      expect(() => group.decode(encoded[4])).toThrow(/identity/);
      if (curve !== 'bn254' && `${curve} ${name}` !== 'bn-p256 G2')
        expect(encoded[6]).toEqual(multipleOf(curve, name, 7n).toBytes(true));
    });
  });

  describe.each(PAIRING_CURVES)('the pairing on %s', (curve) => {
    const { fields } = NOBLE[curve];
    const q = fields.Fr.ORDER;
    const any = fc.oneof(fc.constantFrom(...edgesOf(curve, q)), fc.bigInt(0n, q - 1n));

    test('e(a·P, b·Q) = e(P, Q)^ab, with prepared lines and without', async () => {
      const { Fr, G1, G2, GT, pair, prepared } = await load(curve, engine);
      const tabled = GT.fixed(pair([[G1.base, G2.base]]));
      for (let i = 0; i < 10; i++) GT.pow(tabled, Fr.one);
      holds(runsOn(curve, runs), any, any, (a, b) => {
        const [x, y] = [a, b].map((k) => Fr.decode(bigEndian(k, Fr.size)));
        const expected = pairingPower(curve, (a * b) % q);
        const P = G1.mul(G1.base, x);
        for (const value of [
          pair([[P, G2.mul(G2.base, y)]]),
          pair([[P, prepared(G2.mul(G2.base, y))]]),
          GT.pow(pair([[P, G2.base]]), y),
          GT.pow(tabled, Fr.mul(x, y)),
          GT.powers([
            [GT.inv(tabled), x],
            [tabled, Fr.respond(x, x, y)],
          ]),
        ]) {
          expect(hex(GT.encode(value))).toBe(expected);
        }
      });
    });

    test('a long product equals the pairing of the sum', async () => {
      const { G1, G2, GT, pair } = await load(curve, engine);
      const twice = G2.add(G2.base, G2.base);
      const pairs = [
        [G1.zero, twice],
        [G1.base, G2.zero],
      ];
      let [P, sum] = [G1.base, G1.zero];
      for (let i = 0; i < 40; i++, P = G1.add(P, P)) {
        pairs.push([P, i % 2 ? twice : G2.base]);
        sum = G1.add(sum, i % 2 ? G1.add(P, P) : P);
      }
      expect(GT.equals(pair(pairs), pair([[sum, G2.base]]))).toBe(true);
      expect([pairs, [], pairs.slice(0, 2), [[G1.zero, G2.base]]].map((some) => GT.isOne(pair(some)))).toEqual([
        false,
        true,
        true,
        true,
      ]);
    });

    test('GT decodes only elements of order q', async () => {
      const { G1, G2, GT, pair } = await load(curve, engine);
      const { Fp12, Fp } = fields;
      const bytes = GT.encode(pair([[G1.base, G2.base]]));
      const f = Fp12.fromBytes(flipped(bytes, 40));
      const unitary = Fp12.div(Fp12.conjugate(f), f);
      const cyclotomic = Fp12.mul(Fp12.frobeniusMap(unitary, 2), unitary);
      expect(GT.encode(GT.decode(bytes))).toEqual(bytes);
      for (const outside of [f, unitary, cyclotomic, Fp12.ZERO])
        expect(() => GT.decode(Fp12.toBytes(outside))).toThrow(/subgroup/);
      expect(() => GT.decode(GT.encode(GT.one))).toThrow(/identity/);
      expect(() => GT.decode(join([bigEndian(Fp.ORDER, Fp.BYTES), bytes.subarray(Fp.BYTES)]))).toThrow(/not reduced/);
    });
  });

  test.each(ALL_CURVES)('a search on %s finds the first match wherever it is', async (curve) => {
    const { Fr, G1, order: q } = await load(curve, engine);
    const random = seeded(curve);
    const base = G1.mul(G1.base, Fr.reduce(random(48)));
    for (const count of engine === 'js' || !PAIRING_CURVES.includes(curve) ? [1, 40] : [1, 5, 6, 40, 2100]) {
      const ks = Array.from({ length: count }, (_, i) => edgesOf(curve, q)[i + 2] ?? integer(random(48)) % q);
      if (count > 6) ks[6] = 0n;
      const packed = join(ks.map((k) => bigEndian(k, Fr.size)));
      const find = (k) => G1.searchVartime(base, G1.mul(base, Fr.decode(bigEndian(k, Fr.size))), count)(packed);
      for (const place of new Set([0, count >> 1, count - 1])) expect(find(ks[place])).toBe(ks.indexOf(ks[place]));
      expect(find(123456789n)).toBe(-1);
      expect(find(q - ks[count - 1])).toBe(ks.indexOf(q - ks[count - 1]));
    }
  });
});

describe.each(BUILDS)('%s and the fallback', (build) => {
  test.each(pointGroups)('refuse the same bytes of %s %s, for the same reason', async (curve, name) => {
    const [wasm, js] = await Promise.all([build, 'js'].map(async (engine) => (await load(curve, engine))[name]));
    const verdict = (group, bytes) => {
      try {
        return hex(group.toCoordinates(group.decodeOrZero(bytes)));
      } catch (error) {
        return `${error.code}: ${error.message}`;
      }
    };
    const valid = wasm.encode(wasm.add(wasm.base, wasm.base));
    const p = NOBLE[curve].G1.Point.Fp;
    const withLast = (x) =>
      join([valid.subarray(0, -p.BYTES), bigEndian(x, p.BYTES)]).map((byte, i) =>
        i ? byte : byte | (valid[0] & 0x80),
      );
    const inputs = [
      ...[valid, wasm.encode(wasm.zero)].flatMap((bytes) => [
        ...[1, 2, 4, 32, 64, 96, 128, 192].map((mask) => flipped(bytes, 0, mask)),
        ...Array.from({ length: 16 }, (_, i) => flipped(bytes, bytes.length - 1 - 2 * i)),
        bytes.subarray(1),
        join([bytes, Uint8Array.of(0)]),
      ]),
      ...[0n, 1n, p.ORDER - 1n, p.ORDER, p.ORDER + 1n].map(withLast),
    ];
    const verdicts = inputs.map((bytes) => verdict(js, bytes));
    expect(inputs.map((bytes) => verdict(wasm, bytes))).toEqual(verdicts);
    const reasons = ['not reduced', 'not on the curve', 'flag bits', 'bytes, but'];
    if (NOBLE[curve][name].Point.CURVE().h > 1n) reasons.push('outside the subgroup');
    for (const reason of reasons) expect(verdicts.join()).toContain(reason);
  });

  test.each(pointGroups)('map the same field elements to the same points of %s %s', async (curve, name) => {
    const [wasm, js] = await Promise.all([build, 'js'].map(async (engine) => (await load(curve, engine))[name]));
    const p = NOBLE[curve].G1.Point.Fp;
    const size = (await load(curve, build)).spec.L.field;
    // 0 and ±1/2 are among the maps' exceptional inputs.
    const edges = [0n, 1n, p.ORDER - 1n, p.ORDER, p.inv(2n), p.neg(p.inv(2n)), 256n ** BigInt(size) - 1n];
    // So is ±√(−1/Z) where Z is −10 or −12.
    const minusZ = { p256: 10n, p384: 12n }[curve];
    if (minusZ) edges.push(p.sqrt(p.inv(minusZ)), p.neg(p.sqrt(p.inv(minusZ))));
    const part = fc.oneof(fc.constantFrom(...edges), fc.bigInt(0n, p.ORDER));
    const count = wasm.uniformSize / size;
    const check = (parts) => {
      const uniform = join(parts.map((x) => bigEndian(x, size)));
      expect(wasm.encode(wasm.fromUniform(uniform))).toEqual(js.encode(js.fromUniform(uniform)));
    };
    holds(runsOn(curve, 40), fc.array(part, { minLength: count, maxLength: count }), check);
    if (minusZ) for (const u of edges) check([u]);
  });

  test('refuse points of small order on BLS12-381', async () => {
    const { Point } = NOBLE['bls12-381'].G1;
    const order3 = new Point(0n, 2n, 1n);
    for (const engine of [build, 'js']) {
      const { G1 } = await load('bls12-381', engine);
      const decodes = (point) => attempt(() => G1.fromCoordinates(coordinatesOf(point, 48))) !== undefined;
      expect([order3, order3.add(Point.BASE), Point.BASE].map(decodes)).toEqual([false, false, true]);
    }
  });
});
