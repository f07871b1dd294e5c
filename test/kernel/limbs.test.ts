// The lazy reduction at its limits: operands whose limbs are as large as a normal element's can be.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Held } from '../../src/math/wasm/machine.js';
import { Layout } from '../../wasm/generate/curve/layout.js';
import { bls12_381 } from '../../wasm/generate/curves/bls12-381.js';
import { bn254 } from '../../wasm/generate/curves/bn254.js';
import { p256 } from '../../wasm/generate/curves/p256.js';
import { hex } from '../support/basics.js';
import { coordinatesOf, load, NOBLE } from './engines.js';

/** A longer run: `VEILSIG_LIMB_RUNS=100000 npx vitest run test/kernel/limbs.test.ts`. */
const numRuns = Number(process.env.VEILSIG_LIMB_RUNS ?? 200);

describe.each([bls12_381, bn254, p256])('$name', ({ name, p, limbs: { count, bits }, pairing }) => {
  const { Fp } = NOBLE[name].G1.Point;
  const [low, high] = [-(2 ** (bits - 1)), 2 ** (bits - 1) - 1];
  const top = Number(p >> BigInt(bits * (count - 1))) - 1;
  const pattern = (limb) => fc.array(limb, { minLength: count - 1, maxLength: count - 1 });
  const element = fc
    .tuple(
      fc.oneof(...[[low], [high], [low, high], [low, high, 0, -1]].map((some) => pattern(fc.constantFrom(...some)))),
      fc.constantFrom(top, -top, 0),
    )
    .map(([lower, last]) => [...lower, last]);
  const elements = (length) => fc.array(element, { minLength: length, maxLength: length });

  function forBuild(build) {
    const layout = new Layout(p, count, bits, build === 'checked');
    return {
      /** The kernel's bytes for elements with these limbs, claiming this weight in the checked build. */
      held(all, weight = 1) {
        const bytes = new Uint8Array(layout.size * all.length);
        for (const [i, limbs] of all.entries()) {
          new Int32Array(bytes.buffer, layout.size * i).set(limbs);
          if (layout.checked) new Float64Array(bytes.buffer, layout.size * (i + 1) - 16).set([weight, 1]);
        }
        return new Held(bytes);
      },
      valueOf: (limbs) =>
        Fp.div(Fp.create(limbs.reduceRight((x, limb) => (x << BigInt(bits)) + BigInt(limb), 0n)), Fp.create(layout.R)),
    };
  }

  describe.each(['simd', 'checked'])('%s', (build) => {
    const { held, valueOf: value } = forBuild(build);

    // The addition law is a polynomial identity, so it can be compared off the curve too.
    test.each(pairing ? ['G1', 'G2'] : ['G1'])(
      'addition in %s',
      async (group) => {
        const ours = (await load(name, build))[group];
        const { Point } = NOBLE[name][group];
        const degree = group === 'G1' ? 1 : 2;
        const coordinate = (all, i) =>
          degree === 1 ? value(all[i]) : { c0: value(all[2 * i]), c1: value(all[2 * i + 1]) };
        const property = fc.property(elements(3 * degree), elements(3 * degree), (a, b) => {
          const [P, Q] = [a, b].map((all) => [0, 1, 2].map((i) => coordinate(all, i)));
          fc.pre([...P, ...Q].every((c) => !Point.Fp.is0(c)));
          const sum = new Point(...P).add(new Point(...Q));
          fc.pre(!Point.Fp.is0(sum.Z));
          expect(hex(ours.toCoordinates(ours.add(held(a), held(b))))).toBe(hex(coordinatesOf(sum, Fp.BYTES)));
        });
        fc.assert(property, { seed: 1, numRuns });
      },
      0,
    );

    if (!pairing) return;
    test('the product in Fp12', async () => {
      const { GT } = await load(name, build);
      const { Fp12 } = NOBLE[name].fields;
      const property = fc.property(elements(12), elements(12), (a, b) => {
        const [x, y] = [a, b].map((all) => Fp12.fromBigTwelve(all.map(value)));
        expect(hex(GT.encode(GT.mul(held(a), held(b))))).toBe(hex(Fp12.toBytes(Fp12.mul(x, y))));
      });
      fc.assert(property, { seed: 1, numRuns });
    }, 0);
  });

  test('the checked build traps on operands that could overflow, whatever their values', async () => {
    const { G1 } = await load(name, 'checked');
    const { held } = forBuild('checked');
    const small = Array(3).fill([1]);
    expect(G1.isZero(G1.add(held(small), held(small)))).toBe(false);
    expect(() => G1.add(held(small, 9), held(small, 9))).toThrow(WebAssembly.RuntimeError);
  });
});
