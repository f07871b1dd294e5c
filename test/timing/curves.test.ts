// Each routine of the curve kernels shows the same trace, and leaves the same memory, whatever its secrets are.
import { describe, expect, test } from 'vitest';
import { ALL_CURVES, bigEndian, integer, LOADERS, shippedOf } from '../math/curves/engines.js';
import { seeded } from '../support/basics.js';
import { Tracer } from './tracer.js';

/** More uses than a `fixed` base needs to get its table. */
const USES = 9;

for (const name of ALL_CURVES) {
  const tracer = new Tracer();
  const curve = await tracer.load([name], LOADERS[name]);
  const { Fr, G1, G2, GT, order: q } = curve;
  const wide = curve.spec.L.scalar;
  const random = seeded(name);
  // Beside the ends of the range: one word, one part, and digits that are all at one extreme.
  const edges = [0n, 1n, q - 1n, q >> 1n, (q >> 1n) + 1n, 2n ** 64n - 1n, 2n ** 128n, (2n ** 252n / 63n) * 32n];
  const numbers = [integer(random(wide)) % q, integer(random(wide)) % q, ...edges];
  const scalars = numbers.map((k) => Fr.decode(bigEndian(k, Fr.size)));
  const uniform = (size) => [random(size), random(size), new Uint8Array(size), new Uint8Array(size).fill(255)];
  /** Each item with another, and some with themselves. */
  const pairsOf = (items) => [...items.map((a, i) => [a, items.at(i - 1)]), ...items.slice(1, 4).map((a) => [a, a])];
  const same = async (secrets, work) => expect(await tracer.leakOf(secrets, work)).toBe(undefined);

  /** What G1, G2 and GT share, under the names of G1. */
  function groupTests(G) {
    const elements = scalars.map((k) => G.mul(G.base, k));
    const proper = elements.filter((_, i) => numbers[i] !== 0n);
    const terms = [[elements[0], scalars[0]], ...elements.map((a, i) => [a, scalars.at(i - 1)])];

    test('sums, negatives and equality', () =>
      same([...pairsOf(elements), [elements[0], G.neg(elements[0])]], ([a, b]) => G.equals(G.add(a, b), G.neg(a))));

    test('products, alone and in a sum', () =>
      same(terms, ([a, k]) =>
        curve.scoped(() =>
          G.msm([
            [G.mul(a, k), k],
            [a, k],
          ]),
        ),
      ));

    test('products of a secret base, before and after it gets a table', () =>
      same(proper.slice(1, 3), (a) => {
        const base = G.fixed(G.add(a, a));
        for (let use = 0; use < USES; use++) G.mul(base, scalars[use]);
      }));

    test('products from a table, few and many', () =>
      same(scalars, (k) => [
        G.mul(G.base, k),
        G.msm(Array(6).fill([G.base, k])),
        G.mulEach?.([
          [G.base, k],
          [G.base, k],
        ]),
      ]));

    test('encoding', () => same(elements, (a) => [G.encode(a), G.toCoordinates?.(a)]));

    test('decoding a valid element', () =>
      same(
        proper.slice(0, 5).map((a) => G.encode(a)),
        (bytes) => G.decode(bytes),
      ));

    if (!G.fromUniform) return;
    test('reading coordinates', () =>
      same(
        proper.map((a) => G.toCoordinates(a)),
        G.fromCoordinates,
      ));

    test('hashing', () => same(uniform(G.uniformSize), G.fromUniform));

    test('msmVartime shows its scalars, but not its points', async () => {
      const leak = await tracer.leakOf(scalars, (k) => G.msmVartime([[elements[0], k]]));
      expect(leak).toMatch(/^g.MultiplyVartime/);
      await same(elements, (a) => G.msmVartime([[a, scalars[0]]]));
    });
  }

  describe(`${name} (${shippedOf(name)})`, () => {
    test('this is the build that ships', () => expect(curve.kernel).toBe(shippedOf(name)));

    test('scalars', async () => {
      await same(pairsOf(scalars), ([a, b]) => [
        Fr.add(a, b),
        Fr.sub(a, b),
        Fr.mul(a, b),
        Fr.respond(a, b, a),
        Fr.equals(a, b),
      ]);
      await same(scalars, (a) => [Fr.inv(a), Fr.decode(Fr.encode(a))]);
      await same([...uniform(wide), bigEndian(q, wide)], Fr.reduce);
    });

    describe('G1', () => groupTests(G1));

    if (curve.multiplier) {
      test('products of a secret base from its multiplier', () =>
        same(pairsOf(scalars), ([j, k]) => curve.multiplier(G1.mul(G1.base, j))(k)));
    }

    if (G2) {
      describe('G2', () => groupTests(G2));

      const base = GT.fixed(curve.pair([[G1.base, G2.base]]));
      describe('GT', () => groupTests({ ...GT, base, add: GT.mul, neg: GT.inv, mul: GT.pow, msm: GT.powers }));

      test('a long sum', () => {
        const points = scalars.map((k) => G1.mul(G1.base, k));
        const sum = (n) => G1.msm(Array.from({ length: 18 }, (_, i) => [points[(n * i) % points.length], scalars[n]]));
        sum(0); // the first makes the blind
        return same([0, 1, 2, 4, 9], sum);
      });

      test('pairings, with lines prepared or not', () => {
        // The binding leaves out a pair with the identity of G2.
        const pairs = [0, 1, 2, 3].map((i) => [G1.mul(G1.base, scalars[i]), G2.mul(G2.base, scalars[i === 2 ? 4 : i])]);
        return same(pairs, ([P, Q]) =>
          curve.pair([
            [P, Q],
            [P, curve.prepared(G2.neg(Q))],
          ]),
        );
      });

      test('decoding a point to pair it', () =>
        same(
          scalars.slice(0, 2).map((k) => G2.encode(G2.mul(G2.base, k))),
          (bytes) => curve.scoped(() => curve.pair([[G1.base, curve.decodeToPair(bytes)]])),
        ));

      test('the scan shows its candidates', async () => {
        const search = G1.searchVartime(G1.base, G1.base, 100);
        expect(await tracer.leakOf(scalars.map(Fr.encode), search)).toMatch(/^searchRowVartime/);
      });
    }

    test('no routine was left out', () => {
      // These take no input, but for `fieldMul`, which only a benchmark calls.
      const exempt = /(Size|Dimension|Identity|Generator|staticEnd|fieldMul)$/;
      expect(tracer.uncovered().filter((routine) => !exempt.test(routine))).toEqual([]);
    });
  });
}
