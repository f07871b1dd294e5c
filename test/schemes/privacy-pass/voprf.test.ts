import { p384, p384_oprf } from '@noble/curves/nist.js';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { concat, split, utf8 } from '../../../src/core/bytes.js';
import { loadVoprf } from '../../../src/schemes/privacy-pass/voprf.js';
import { bigEndian, ENGINES, integer, optionsFor } from '../../math/curves/engines.js';
import { errorOf, flipped, hex, seeded, unhex } from '../../support/basics.js';
import { describeShared, vectors } from '../../support/shared.js';

const noble = p384_oprf.voprf;
const [p, q] = [p384.Point.Fp.ORDER, p384.Point.Fn.ORDER];
const sc = (k) => bigEndian(k, 48);

const create = (engine, unsafeRandom = seeded(engine)) => loadVoprf({ ...optionsFor('p384', engine), unsafeRandom });

/** A VOPRF that draws the scalars in `draws`. */
async function scripted(engine) {
  const draws = [];
  return { draws, voprf: await create(engine, (length) => bigEndian(integer(draws.shift()), length)) };
}

const pendingOf = (voprf, inputs) => inputs.map((input) => ({ input, ...voprf.blind(input) }));
const blindedOf = (pending) => pending.map(({ blinded }) => blinded);

describe.each(ENGINES)('%s', (engine) => {
  describeShared('public vectors', () => {
    test('RFC 9497, byte for byte', async () => {
      const { draws, voprf } = await scripted(engine);
      const suite = vectors('privacy-pass/voprf').find(({ identifier }) => identifier === 'P384-SHA384');
      const secretKey = voprf.deriveKey(unhex(suite.seed), unhex(suite.keyInfo));
      const key = voprf.key(secretKey);
      expect([secretKey, key.publicKey, voprf.publicKey(secretKey)].map(hex)).toEqual([
        suite.skSm,
        suite.pkSm,
        suite.pkSm,
      ]);
      expect(suite.vectors.map(({ Batch }) => Batch)).toEqual([1, 1, 2]);
      for (const { Input, Blind, BlindedElement, EvaluationElement, Output, Proof } of suite.vectors) {
        const joined = (all) => all.map(hex).join();
        const inputs = Input.split(',').map(unhex);
        draws.push(...Blind.split(',').map(unhex), unhex(Proof.r));
        const pending = pendingOf(voprf, inputs);
        const { evaluated, proof } = key.blindEvaluate(blindedOf(pending));
        expect([pending.map(({ blind }) => blind), blindedOf(pending), evaluated, [proof]].map(joined)).toEqual([
          Blind,
          BlindedElement,
          EvaluationElement,
          Proof.proof,
        ]);
        expect(joined(voprf.finalize(key.publicKey, pending, evaluated, proof))).toBe(Output);
        expect(joined(inputs.map(key.evaluate))).toBe(Output);
        expect(joined(inputs.map((input) => voprf.evaluate(secretKey, input)))).toBe(Output);
      }
    });
  });

  test('each side agrees with noble as the other', async () => {
    const voprf = await create(engine);
    const random = seeded('noble');
    const scalars = fc.oneof(fc.constantFrom(1n, 2n, q - 1n), fc.bigInt(1n, q - 1n));
    const batches = fc.array(fc.uint8Array({ maxLength: 300, size: 'max' }), { minLength: 1, maxLength: 3 });
    const property = fc.property(scalars, batches, (k, inputs) => {
      const key = voprf.key(sc(k));
      const outputs = inputs.map(key.evaluate);
      const ours = pendingOf(voprf, inputs);
      const answer = noble.blindEvaluateBatch(sc(k), key.publicKey, blindedOf(ours), random);
      expect(voprf.finalize(key.publicKey, ours, answer.evaluated, answer.proof)).toEqual(outputs);
      const theirs = inputs.map((input) => ({ input, ...noble.blind(input, random) }));
      const { evaluated, proof } = key.blindEvaluate(blindedOf(theirs));
      const items = theirs.map((item, i) => ({ ...item, evaluated: evaluated[i] }));
      expect(noble.finalizeBatch(items, key.publicKey, proof)).toEqual(outputs);
    });
    fc.assert(property, { seed: 9497, numRuns: engine === 'simd' ? 6 : 2 });
  });

  describe('refusals', async () => {
    const voprf = await create(engine);
    const secretKey = voprf.deriveKey(seeded(0)(48), utf8('PrivacyPass'));
    const key = voprf.key(secretKey);
    const exchange = (...texts) => {
      const pending = pendingOf(voprf, texts.map(utf8));
      return { publicKey: key.publicKey, pending, ...key.blindEvaluate(blindedOf(pending)) };
    };
    const [one, two] = [exchange('a'), exchange('b', 'c')];
    const finalize = (good, change) => {
      const { publicKey, pending, evaluated, proof } = { ...good, ...change };
      return voprf.finalize(publicKey, pending, evaluated, proof);
    };
    const expectRefusal = async (call, code, message) =>
      expect(await errorOf(call)).toMatchObject({ code, message: expect.stringMatching(message) });

    const good = key.publicKey;
    const prefixed = (first, x) => concat(Uint8Array.of(first), x);
    test.each([
      ...[0, 1, 4, 6, 0x82].map((first) => [`the first byte ${first}`, prefixed(first, good.subarray(1)), 'flag bits']),
      ['zeros', new Uint8Array(49), 'identity'],
      ["SEC 1's identity", Uint8Array.of(0), 'has 49 bytes'],
      // (0, √b) is on the curve, so p would pass if it were reduced.
      ['x = p', prefixed(2, sc(p)), 'not reduced'],
      ['the largest x', prefixed(3, sc(2n ** 384n - 1n)), 'not reduced'],
      ['an x off the curve', prefixed(2, sc(1n)), 'not on the curve'],
      ['a byte missing', good.subarray(0, 48), 'has 49 bytes'],
      ['a byte left over', concat(good, Uint8Array.of(0)), 'has 49 bytes'],
      ['the uncompressed form', p384.Point.BASE.toBytes(false), 'has 49 bytes'],
    ])('a point with %s, wherever it comes', async (_, bad, reason) => {
      for (const [what, call] of [
        ['blinded element', () => key.blindEvaluate([bad])],
        ['blinded element', () => key.blindEvaluate([good, bad])],
        ['blinded element', () => finalize(one, { pending: [{ ...one.pending[0], blinded: bad }] })],
        ['evaluated element', () => finalize(one, { evaluated: [bad] })],
        ['evaluated element', () => finalize(two, { evaluated: [two.evaluated[0], bad] })],
        ['public key', () => finalize(one, { publicKey: bad })],
        ['public key', () => voprf.checkPublicKey(bad)],
      ]) {
        await expectRefusal(call, 'malformed', `^the ${what} is not valid: .*${reason}`);
      }
    });

    test.each([
      ['0', sc(0n), 'is zero'],
      ['q', sc(q), 'not reduced'],
      ['q + 1', sc(q + 1n), 'not reduced'],
      ['47 bytes', secretKey.subarray(1), 'has 48 bytes'],
      ['49 bytes', prefixed(0, secretKey), 'has 48 bytes'],
    ])('a secret key or a blind of %s', async (_, bad, reason) => {
      for (const call of [voprf.key, voprf.publicKey, (k) => voprf.evaluate(k, good)]) {
        await expectRefusal(() => call(bad), 'malformed', `^the secret key .*${reason}`);
      }
      const pending = [{ ...one.pending[0], blind: bad }];
      await expectRefusal(() => finalize(one, { pending }), 'malformed', `^the blind .*${reason}`);
    });

    const [c, s] = split(one.proof, 48);
    test.each([
      ['c = q', concat(sc(q), s), 'not reduced'],
      ['s = q', concat(c, sc(q)), 'not reduced'],
      ['a byte missing', one.proof.subarray(1), 'has 96 bytes'],
      ['a byte left over', concat(one.proof, Uint8Array.of(0)), 'has 96 bytes'],
    ])('a proof with %s', (_, proof, reason) => expectRefusal(() => finalize(one, { proof }), 'malformed', reason));

    test('a response that is not the one for this request and key', async () => {
      const other = voprf.key(sc(7n));
      const first = { pending: two.pending.slice(0, 1), evaluated: two.evaluated.slice(0, 1) };
      const [D0, D1] = two.evaluated.map((D) => p384.Point.fromBytes(D));
      const { BASE } = p384.Point;
      for (const [exchanged, change] of [
        [one, { proof: flipped(one.proof, 47) }],
        [one, { proof: flipped(one.proof, 95) }],
        [one, { evaluated: [flipped(one.evaluated[0], 0)] }],
        [one, { publicKey: other.publicKey }],
        [one, other.blindEvaluate(blindedOf(one.pending))],
        [one, { pending: first.pending }],
        [two, first],
        [two, { evaluated: two.evaluated.toReversed() }],
        [two, { evaluated: two.evaluated.toReversed(), pending: two.pending.toReversed() }],
        [two, { evaluated: [D0.add(BASE), D1.subtract(BASE)].map((D) => D.toBytes()) }],
      ]) {
        await expectRefusal(() => finalize(exchanged, change), 'invalid-proof', 'does not verify');
      }
      expect([one, two].flatMap((exchanged) => finalize(exchanged))).toEqual(
        ['a', 'b', 'c'].map(utf8).map(key.evaluate),
      );
    });

    test('a proof whose commitments are the identity', async () => {
      for (const proof of [new Uint8Array(96), concat(sc(1n), sc(q - integer(secretKey)))]) {
        await expectRefusal(() => finalize(one, { proof }), 'invalid-proof', 'identity');
      }
    });

    test('a batch that is empty, too long, or answered in another number', async () => {
      await expectRefusal(() => key.blindEvaluate([]), 'malformed', 'empty');
      await expectRefusal(() => finalize(one, { pending: [], evaluated: [] }), 'malformed', 'empty');
      await expectRefusal(() => key.blindEvaluate(Array(65_536).fill(good)), 'too-large', 'limit is 65535');
      const pending = Array(65_536).fill(one.pending[0]);
      await expectRefusal(() => finalize(one, { pending }), 'too-large', 'limit is 65535');
      await expectRefusal(() => finalize(one, { evaluated: two.evaluated }), 'malformed', '2 evaluated elements');
      await expectRefusal(() => finalize(two, { evaluated: one.evaluated }), 'malformed', '1 evaluated elements');
    });

    test('an input or info whose length does not fit two bytes', async () => {
      const [longest, long] = [65_535, 65_536].map((length) => new Uint8Array(length));
      expect(key.evaluate(longest)).toEqual(noble.evaluate(secretKey, longest));
      for (const call of [
        voprf.blind,
        key.evaluate,
        (info) => voprf.deriveKey(secretKey, info),
        (input) => finalize(one, { pending: [{ ...one.pending[0], input }] }),
      ]) {
        await expectRefusal(() => call(long), 'too-large', 'limit is 65535');
      }
    });
  });

  test("what a call takes or gives stays the caller's", async () => {
    const voprf = await create(engine);
    const [secretKey, input] = [Buffer.from(sc(5n)), utf8('input')];
    const key = voprf.key(secretKey);
    const [publicKey, reused] = [key.publicKey.slice(), Buffer.from(key.publicKey)];
    voprf.checkPublicKey(reused);
    for (const bytes of [secretKey, key.publicKey, reused]) bytes.fill(9);
    const pending = pendingOf(voprf, [input]);
    const { evaluated, proof } = key.blindEvaluate(blindedOf(pending));
    const outputs = voprf.finalize(publicKey, pending, evaluated, proof);
    voprf.blind(input);
    expect([outputs, input]).toEqual([[voprf.evaluate(sc(5n), input)], utf8('input')]);
    expect(() => voprf.checkPublicKey(reused)).toThrow('flag bits');
  });

  test('each blind and each proof is new', async () => {
    const voprf = await loadVoprf(optionsFor('p384', engine));
    const blinded = blindedOf(pendingOf(voprf, [utf8('a'), utf8('a')]));
    const proofs = [0, 1].map(() => voprf.key(sc(5n)).blindEvaluate([blinded[0]]).proof);
    expect(new Set([...blinded, ...proofs].map(hex)).size).toBe(4);
  });
});

// 20 take buckets, and 600 pass the kernel's arena. Equal and opposite elements meet in the sums.
test.each([20, 600])('a batch of %i has one proof', async (count) => {
  const voprf = await create(ENGINES[0]);
  const key = voprf.key(sc(q - 3n));
  const [a, b] = pendingOf(voprf, [utf8('a'), utf8('b')]);
  const opposite = { input: a.input, blind: sc(q - integer(a.blind)), blinded: flipped(a.blinded, 0) };
  const pending = Array.from({ length: count }, (_, i) => [a, b, opposite][i % 3]);
  const { evaluated, proof } = key.blindEvaluate(blindedOf(pending));
  const outputs = [a, b, a].map(({ input }) => noble.evaluate(sc(q - 3n), input));
  expect(voprf.finalize(key.publicKey, pending, evaluated, proof)).toEqual(pending.map((_, i) => outputs[i % 3]));
});
