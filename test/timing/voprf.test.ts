// Each step of the VOPRF shows the same trace, and leaves the same memory, whatever its secrets are.
import { expect, test } from 'vitest';
import { loadVoprf } from '../../src/schemes/privacy-pass/voprf.js';
import { bigEndian, NOBLE, optionsFor, SHIPPED } from '../math/curves/engines.js';
import { seeded } from '../support/basics.js';
import { differenceOf, Tracer } from './tracer.js';

const q = NOBLE.p384.G1.Point.Fn.ORDER;
const random = seeded('voprf');
const plain = await loadVoprf({ ...optionsFor('p384', SHIPPED), unsafeRandom: random });
const keys = [plain.deriveKey(random(48), random(1)), ...[1n, 2n, q - 1n].map((k) => bigEndian(k, 48))];
const inputs = (count) => Array.from({ length: count }, () => random(98));

/** Each run has its own instance, since the first use of a key or of the generator builds its comb. */
async function expectSame(secrets, work, publicSums = 0) {
  const isSum = (line) => line.startsWith('g1MultiplyVartime');
  const traces = [];
  for (const secret of secrets) {
    const tracer = new Tracer();
    const voprf = await tracer.load(['p384'], (options) => loadVoprf({ ...options, unsafeRandom: random }));
    traces.push(await tracer.record(() => work(voprf, secret)));
  }
  expect(traces[0].filter(isSum)).toHaveLength(publicSums);
  expect(differenceOf(traces.map((trace) => trace.map((line) => (isSum(line) ? 'sum' : line))))).toBe(undefined);
}

test('deriving a key hides the seed', () =>
  expectSame([random(48), new Uint8Array(48)], (voprf, seed) => voprf.publicKey(voprf.deriveKey(seed, seed))));

test('blinding hides the input and the blind', () => expectSame(inputs(3), (voprf, input) => voprf.blind(input)));

test('the origin hides its key', () => expectSame(keys, (voprf, key) => voprf.evaluate(key, key)));

// A longer batch has sums in variable time, whose points and weights both sides see.
for (const [count, sums] of [
  [1, 0],
  [2, 1],
]) {
  const request = () => inputs(count).map((input) => ({ input, ...plain.blind(input) }));
  const answer = (voprf, key, pending) => voprf.key(key).blindEvaluate(pending.map(({ blinded }) => blinded));

  test(`the issuer hides its key and its nonce in a batch of ${count}`, () =>
    expectSame(keys, (voprf, key) => answer(voprf, key, request()), sums));

  test(`finalizing a batch of ${count} hides the inputs and the blinds`, () => {
    const exchanges = [request(), request()].map((pending) => ({ pending, ...answer(plain, keys[0], pending) }));
    const work = (voprf, { pending, evaluated, proof }) =>
      voprf.finalize(plain.publicKey(keys[0]), pending, evaluated, proof);
    return expectSame(exchanges, work, 2 * sums);
  });
}
