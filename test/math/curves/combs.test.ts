// The combs of the curves without a pairing, on the scalars that make their last additions exceptional.
import { mod } from '@noble/curves/abstract/modular.js';
import { describe, expect, test } from 'vitest';
import { hex, seeded } from '../../support/basics.js';
import { remembering } from '../../support/remembering.js';
import { bigEndian, coordinatesOf, ENGINES, integer, load, NOBLE } from './engines.js';

const TEETH = 5;

/** Twice each entry of the last column. For one with the right digits, the sum so far equals the entry that it meets. */
function doublings(q, blocks) {
  const columns = Math.ceil(q.toString(2).length / (TEETH * blocks));
  const tooth = (t) => 1n << BigInt((TEETH * (blocks - 1) + t) * columns);
  return Array.from({ length: 2 ** TEETH }, (_, signs) => {
    const teeth = Array.from({ length: TEETH }, (_, t) => ((signs >> t) & 1 ? tooth(t) : -tooth(t)));
    return mod(2n * teeth.reduce((a, b) => a + b), q);
  });
}

describe.each(['p256', 'p384'])('%s', (name) => {
  const { Point } = NOBLE[name].G1;
  const q = Point.Fn.ORDER;
  const random = seeded(name);
  const any = () => integer(random(72)) % q;
  const log = any();
  const multiple = remembering((k) => hex(coordinatesOf(Point.BASE.multiplyUnsafe(k), Point.Fp.BYTES)));
  const usual = [0n, 1n, 2n, q - 2n, q - 1n, any(), any()];
  const all = [...usual, ...doublings(q, 1), ...doublings(q, 2), ...Array.from({ length: 20 }, any)];

  describe.each(ENGINES)('%s', (engine) => {
    test('a product is the same once and from a multiplier', async () => {
      const { Fr, G1, multiplier } = await load(name, engine);
      const scalar = (k) => Fr.decode(bigEndian(k, Fr.size));
      const P = G1.mul(G1.base, scalar(log));
      const [timesP, timesG, timesZero] = [P, G1.base, G1.zero].map(multiplier);
      for (const k of engine === 'js' ? usual : all) {
        const products = [G1.mul(P, scalar(k)), timesP(scalar(k)), timesG(scalar((k * log) % q))];
        expect(products.map((kP) => hex(G1.toCoordinates(kP)))).toEqual(Array(3).fill(multiple((k * log) % q)));
      }
      for (const k of usual.map(scalar)) {
        for (const zero of [G1.mul(G1.zero, k), timesZero(k)]) {
          expect(G1.toCoordinates(G1.add(zero, P))).toEqual(G1.toCoordinates(P));
        }
      }
    });

    test('a multiplier outlasts the scope of its base', async () => {
      const { Fr, G1, multiplier, scoped } = await load(name, engine);
      const times = scoped(() => multiplier(G1.add(G1.base, G1.base)));
      for (let use = 0; use < 2; use++) expect(scoped(() => hex(G1.toCoordinates(times(Fr.one))))).toBe(multiple(2n));
    });
  });
});
