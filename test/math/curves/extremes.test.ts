// The inputs on which the kernel's arguments are tightest: parts of a split scalar at their bounds, inversions with
// long runs of equal steps, and a point of each prime order outside the subgroup.
import { invert, mod } from '@noble/curves/abstract/modular.js';
import { describe, expect, test } from 'vitest';
import { attempt } from '../../../src/core/errors.js';
import { splittingLattice } from '../../../wasm/generate/curve/lattice.js';
import { bls12_381 } from '../../../wasm/generate/curves/bls12-381.js';
import { bnP256 } from '../../../wasm/generate/curves/bn-p256.js';
import { bn254 } from '../../../wasm/generate/curves/bn254.js';
import { hex } from '../../support/basics.js';
import { ALL_CURVES, BUILDS, bigEndian, coordinatesOf, integer, load, NOBLE } from './engines.js';

/** Scalars just inside each corner of the cell that Babai's rounding maps to, where the parts are largest. */
function corners(q, lambda, dimension) {
  const { basis } = splittingLattice(q, lambda, dimension, 320);
  return Array.from({ length: 2 ** dimension }, (_, signs) => {
    const twice = (i) => basis.reduce((sum, row, j) => sum + ((signs >> j) & 1 ? row[i] : -row[i]), 0n);
    const parts = basis.map((_, i) => twice(i) / 2n - (twice(i) >> 48n));
    return mod(
      parts.reduceRight((k, part) => k * lambda + part),
      q,
    );
  });
}

/** The small primes of each cofactor. What is left of it counts as one more. */
const SMALL_PRIMES = {
  'bls12-381 G1': [3n, 11n, 10177n, 859267n, 52437899n],
  'bls12-381 G2': [13n, 23n, 2713n, 11953n, 262069n],
  'bn254 G2': [10069n, 5864401n, 1875725156269n],
  'bn-p256 G2': [],
};

function times(point, k) {
  return [...k.toString(2)].reduce(
    (sum, bit) => (bit === '1' ? sum.double().add(point) : sum.double()),
    point.subtract(point),
  );
}

/** For each prime of the cofactor, a point of that order. */
function strays(Point, primes) {
  const { Fp } = Point;
  const { b, h, n } = Point.CURVE();
  const without = (x, prime) => (x % prime ? x : without(x / prime, prime));
  const last = primes.reduce(without, h);
  return [...primes, ...(last > 1n ? [last] : [])].map((prime) => {
    for (let x = Fp.ONE; ; x = Fp.add(x, Fp.ONE)) {
      const square = Fp.add(Fp.mul(Fp.sqr(x), x), b);
      if (!Fp.eql(Fp.pow(square, Fp.ORDER >> 1n), Fp.ONE)) continue;
      const point = times(new Point(x, Fp.sqrt(square), Fp.ONE), n * without(h, prime));
      if (point.is0()) continue;
      expect(times(point, prime).is0()).toBe(true);
      return point;
    }
  });
}

describe.each([bls12_381, bn254, bnP256])('$name', ({ name, p, q, pairing }) => {
  test.each(['G1', 'G2'])('%s multiplies by scalars whose parts are largest', async (group) => {
    const scalars = group === 'G1' ? corners(q, pairing.lambda, 2) : corners(q, p, 4);
    const { Point } = NOBLE[name][group];
    const expected = scalars.map((k) =>
      hex(coordinatesOf(Point.BASE.multiplyUnsafe(k), NOBLE[name].G1.Point.Fp.BYTES)),
    );
    for (const build of BUILDS) {
      const { Fr, [group]: G, scoped } = await load(name, build);
      const loose = G.add(G.base, G.zero);
      for (let use = 0; use < 9; use++) G.mul(G.base, Fr.one);
      for (const [i, k] of scalars.map((k) => Fr.decode(bigEndian(k, 32))).entries()) {
        const buckets = [[loose, k], ...Array(64).fill([loose, Fr.zero])];
        const justDecoded = scoped(() => G.keep(G.msmVartime([[G.decode(G.encode(loose)), k]])));
        const sums = [G.msmVartime([[loose, k]]), G.msmVartime(buckets), justDecoded];
        for (const product of [G.mul(loose, k), G.mul(G.base, k), ...sums]) {
          expect(hex(G.toCoordinates(product))).toBe(expected[i]);
        }
      }
    }
  });
});

test.each(Object.keys(SMALL_PRIMES))('%s refuses a point of each order in its cofactor', async (label) => {
  const [name, group] = label.split(' ');
  const { Point } = NOBLE[name][group];
  const points = [Point.BASE, ...strays(Point, SMALL_PRIMES[label]).flatMap((stray) => [stray, stray.add(Point.BASE)])];
  for (const build of BUILDS) {
    const { [group]: G, decodeToPair, scoped } = await load(name, build);
    const decodes = (point) => attempt(() => G.fromCoordinates(coordinatesOf(point, NOBLE[name].G1.Point.Fp.BYTES)));
    expect(points.map((point) => decodes(point) !== undefined)).toEqual(points.map((_, i) => i === 0));
    if (group === 'G1') continue;
    const { format } = (await load(name, build)).spec;
    for (const [i, point] of points.entries()) {
      const x = new Uint8Array(G.size);
      x.set(coordinatesOf(point, G.size >> 1).subarray(0, G.size - format.prefix), format.prefix);
      x[0] |= format.flags[0];
      const decode = () => scoped(() => decodeToPair(x));
      if (i === 0) decode();
      else expect(decode).toThrow(/outside the subgroup/);
    }
  }
});

// The check is a polynomial in ψ, and so a + bψ, since ψ² = tψ − p. It passes only points whose order divides its norm.
test.each([bn254, bnP256])('on $name no point of the cofactor passes the check of G2', ({ p, q, pairing: { z } }) => {
  const t = p + 1n - q;
  const [a, b] = [-2n * z, z, z, z + 1n].reduce(([a, b], next) => [next - b * p, a + b * t], [0n, 0n]);
  const gcd = (x, y) => (y === 0n ? x : gcd(y, x % y));
  expect(gcd(a * a + a * b * t + b * b * p, q * (2n * p - q))).toBe(q);
});

test.each(ALL_CURVES)('%s inverts every power of two and its neighbours', async (name) => {
  for (const build of BUILDS) {
    const { Fr, order: q } = await load(name, build);
    const powers = Array.from({ length: 8 * Fr.size }, (_, i) => 1n << BigInt(i));
    for (const x of powers.flatMap((power) => [power, power + 1n, -power, invert(power, q)])) {
      expect(integer(Fr.encode(Fr.inv(Fr.decode(bigEndian(mod(x, q), Fr.size)))))).toBe(invert(mod(x, q), q));
    }
  }
});
