// Long sums against noble, on the inputs that affine buckets find hardest. Each point is a known multiple of the base.
import { mod } from '@noble/curves/abstract/modular.js';
import { describe, expect, test } from 'vitest';
import { CURVES, hex, seeded } from '../../support/basics.js';
import { remembering } from '../../support/remembering.js';
import { ALL_CURVES, BUILDS, bigEndian, coordinatesOf, integer, load, NOBLE, SHIPPED } from './engines.js';

const GROUPS = [...ALL_CURVES.map((curve) => [curve, 'G1']), ...CURVES.map((curve) => [curve, 'G2'])];

const multiple = remembering((curve, name, k) =>
  hex(coordinatesOf(NOBLE[curve][name].Point.BASE.multiplyUnsafe(k), NOBLE[curve].G1.Point.Fp.BYTES)),
);

async function setUp(curve, name, build) {
  const { Fr, [name]: group, order: q, scoped } = await load(curve, build);
  const random = seeded(`sums on ${curve}`);
  const scalar = (k) => Fr.decode(bigEndian(mod(k, q), Fr.size));
  const any = () => integer(random(48)) % q;
  const point = (log) => ({ log, P: group.mul(group.base, scalar(log)) });
  return {
    any,
    point,
    fixed: ({ log, P }) => ({ log, P: group.fixed(P) }),
    negated: ({ log, P }) => ({ log: -log, P: group.neg(P) }),
    /** Distinct points, for an addition each. */
    points(count) {
      const all = [point(any()), point(any())];
      for (let i = 2; i < count; i++) {
        all.push({ log: (all[i - 1].log + all[i - 2].log) % q, P: group.add(all[i - 1].P, all[i - 2].P) });
      }
      return all;
    },
    expectSum(terms, label, method = 'msmVartime') {
      const sum = scoped(() => group.toCoordinates(group[method](terms.map(([{ P }, k]) => [P, scalar(k)]))));
      const total = terms.reduce((all, [{ log }, k]) => all + log * k, 0n);
      expect(hex(sum), label).toBe(multiple(curve, name, mod(total, q)));
    },
  };
}

const times = (count, term) => Array.from({ length: count }, (_, i) => term(i));

describe.each(BUILDS)('%s', (build) => {
  describe.each(GROUPS)('%s %s', (curve, name) => {
    test('equal, opposite and identity points, and scalars that are zero, short or all alike', async () => {
      const { any, point, points, negated, expectSum } = await setUp(curve, name, build);
      const [A, zero, k, others] = [point(any()), point(0n), any(), points(70)];
      const cases = {
        'one term, again and again': times(70, () => [A, k]),
        'more doublings than the queue holds': times(1100, () => [A, 1n]),
        'opposite points': times(70, (i) => [i % 2 ? A : negated(A), k]),
        'opposite scalars, and one left over': times(71, (i) => [A, i % 2 ? k : -k]),
        'sums that cancel only later': [...others.map((P) => [P, k]), ...others.map((P) => [negated(P), k])],
        'one point under every small scalar': times(300, (i) => [A, BigInt(i - 100)]),
        'powers of two': times(256, (i) => [others[i % 70], 1n << BigInt(i)]),
        'only the identity': times(70, () => [zero, k]),
        'a whole run of the identity': times(200, (i) => [i < 130 ? zero : others[i - 130], any()]),
        'only zero scalars': others.map((P) => [P, 0n]),
        'one scalar that is not zero': others.map((P, i) => [P, i === 69 ? -1n : 0n]),
      };
      for (const [label, terms] of Object.entries(cases)) expectSum(terms, label);
    });

    test('on both sides of the change from tables to buckets', async () => {
      const { any, points, fixed, expectSum } = await setUp(curve, name, build);
      const terms = points(15).map((P) => [P, any()]);
      for (const count of [5, 6, 14, 15]) expectSum(terms.slice(0, count), `${count} terms`);
      const tabled = terms.slice(0, 3).map(([P]) => fixed(P));
      for (const count of [20, 21, 56, 57]) {
        expectSum(
          times(count, (i) => [tabled[i % 3], any()]),
          `${count} fixed terms`,
        );
      }
    });
  });
});

describe.each(BUILDS)('%s, by secret scalars', (build) => {
  test.each(CURVES)(
    '%s: equal, opposite and identity points, and each length at which the work changes',
    async (curve) => {
      const { any, point, points, negated, expectSum } = await setUp(curve, 'G1', build);
      const [A, zero, k, others] = [point(any()), point(0n), any(), points(70)];
      const cases = {
        'one term, again and again': times(20, () => [A, k]),
        'opposite points': times(24, (i) => [i % 8 < 4 ? A : negated(A), k]),
        'the identity among others': times(20, (i) => [i % 3 ? zero : others[i], any()]),
        'small scalars, and zero': times(35, (i) => [A, BigInt(i - 17)]),
      };
      for (const count of [16, 17, 64, 65, ...(build === SHIPPED ? [1030] : [])]) {
        cases[`${count} terms`] = times(count, (i) => [others[i % 70], any()]);
      }
      for (const [label, terms] of Object.entries(cases)) expectSum(terms, label, 'msm');
    },
  );
});

// With the checked build, these also show that the buckets fit the work region.
test.each([
  ['bls12-381', 'G1', 3000, BUILDS.at(-1)],
  ['bn254', 'G2', 1000, BUILDS.at(-1)],
  ['p256', 'G1', 3000, SHIPPED],
])('%s %s: %i terms take several passes', async (curve, name, count, build) => {
  const { any, points, expectSum } = await setUp(curve, name, build);
  expectSum(points(count).map((P) => [P, any()]));
});

test.each(BUILDS)('%s: more terms than are held at once, in the widest windows', async (build) => {
  const { any, points, expectSum } = await setUp('bn254', 'G1', build);
  const some = points(101);
  // Most scalars are short, which takes a tenth of the additions.
  expectSum(times(2 ** 16 + 30, (i) => [some[i % 101], i % 64 ? BigInt(i % 4001) : any()]));
});
