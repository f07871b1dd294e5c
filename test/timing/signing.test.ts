// A whole signature, from reading the key on, shows the same trace for different keys and randomness.
// Each run has its own instances, so that tables and combs are built at the same points of each.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bbs, blindBbs, pseudonymBbs } from '../../src/entries/bbs.js';
import { bls } from '../../src/entries/bls.js';
import { memoryStore } from '../../src/entries/index.js';
import { membership } from '../../src/entries/membership.js';
import { ps06 } from '../../src/entries/ps06.js';
import { tpmDaa } from '../../src/entries/tpm-daa.js';
import { SHIPPED } from '../math/curves/engines.js';
import { FACTORIES, load, setUp } from '../schemes/blind/support.js';
import { CONTEXT, MESSAGE, samplePath } from '../schemes/group/life.js';
import { membershipSample, storeOf, WHOLE } from '../schemes/group/membership-life.js';
import { ROWS } from '../schemes/group/table.js';
import { sample } from '../schemes/tpm-daa/sample.js';
import { CURVES, seeded } from '../support/basics.js';
import { createService } from '../support/membership.js';
import { differenceOf, EVERY_SUITE, Tracer } from './tracer.js';

/** Enough signatures for every base to get its table or comb, and to be used with it. */
const SIGNATURES = { curve: 10, rsa: 3 };

/** The curves share their scheme code, so in CI each build signs on one of them. */
const QUICK = { simd: ['bls12-381', 'rsa-2048'], wide: ['bn254', 'rsa-2048'] };
const chosen = (suite) => EVERY_SUITE || QUICK[SHIPPED].includes(suite);

/** The traces of `work(scheme, secret)` for these secrets, each with randomness of its own. */
async function tracesOf(kernels, factory, secrets, work, randomOf = seeded) {
  const traces = [];
  for (const [index, secret] of secrets.entries()) {
    const tracer = new Tracer();
    const scheme = await tracer.load(kernels, (options) => factory({ ...options, unsafeRandom: randomOf(index) }));
    traces.push(await tracer.record(() => work(scheme, secret)));
  }
  return traces;
}

const leakOf = async (...given) => differenceOf(await tracesOf(...given));

/** Without a scope, cstt06 hashes 32 random bytes that the signature shows. Those are the same in every run. */
function withPublicDraw(index) {
  const [own, common] = [seeded(index), seeded('public')];
  return (length) => (length === 32 ? common : own)(length);
}

for (const row of ROWS) {
  for (const suite of Object.keys(row.suites).filter(chosen)) {
    test(`${row.label ?? row.name} on ${suite} hides which member signs`, async () => {
      const { memberKey, revokedKey } = JSON.parse(readFileSync(samplePath(row, suite), 'utf8')).values;
      const [kernels, count] = CURVES.includes(suite) ? [[suite], SIGNATURES.curve] : [['rsa', 'p256'], SIGNATURES.rsa];
      const factory = (options) => row.factory({ ...row.suites[suite], ...options });
      const work = (scheme, key) => {
        const signer = scheme.signer(key);
        for (let i = 0; i < count; i++) signer.sign(MESSAGE, i % 2 ? CONTEXT : {});
      };
      const randomOf = row.name === 'cstt06' ? withPublicDraw : seeded;
      expect(await leakOf(kernels, factory, [memberKey, revokedKey], work, randomOf)).toBe(undefined);
    });
  }
}

describe.each(CURVES.filter(chosen))('membership on %s', (curve) => {
  const factory = (options) => membership({ curve, ...options });
  const { fingerprint, values: v, store: entries } = membershipSample(curve);

  test('hides the signer and the hidden attributes, under both tags', async () => {
    const service = await createService(await factory({}), ['alice']);
    await service.join('bob', { attributes: { site: 'Kraków', grade: '9' } });
    const work = (scheme, key) => {
      const signer = scheme.signer(key);
      for (let i = 0; i < SIGNATURES.curve; i++) signer.sign(MESSAGE, WHOLE);
    };
    expect(await leakOf([curve], factory, Object.values(service.members), work)).toBe(undefined);
  });

  test('hides the recovery key in a join', async () => {
    const keys = [v.recoveryKey, (await factory({})).recoveryKeygen()];
    const work = (scheme, recoveryKey) =>
      scheme.requestJoin(v.groupKey, v.invitation, { recoveryKey, opener: fingerprint });
    expect(await leakOf([curve], factory, keys, work)).toBe(undefined);
  });

  test("hides a trustee's key and polynomial in a deal, and the share in a handover", async () => {
    // A trustee's number is public, so each is the first of a roster.
    const dealers = [
      [v.firstTrusteeKey1, [v.firstTrustee1, v.firstTrustee3]],
      [v.firstTrusteeKey2, [v.firstTrustee2, v.firstTrustee3]],
    ];
    const dealing = (scheme, [key, trustees]) => scheme.deal(key, scheme.roster(trustees, { threshold: 2 }));
    expect(await leakOf([curve], factory, dealers, dealing)).toBe(undefined);
    const handing = (scheme, key) => scheme.handOver(key, v.nextRoster);
    expect(await leakOf([curve], factory, [v.firstShareKey1, v.firstShareKey2], handing)).toBe(undefined);
  });

  test("hides a trustee's share in an opening", async () => {
    const store = await storeOf(entries);
    const work = (scheme, key) => scheme.trustee(key, { store }).share(v.signature, MESSAGE, WHOLE);
    expect(await leakOf([curve], factory, [v.firstShareKey1, v.firstShareKey2], work)).toBe(undefined);
  });
});

describe('tpm-daa', () => {
  const { groupKey, ada, bob } = sample();

  test('hides which member signs, and the key in a join', async () => {
    const work = async (scheme, key) => {
      const signer = scheme.signer(key);
      for (let i = 0; i < SIGNATURES.curve; i++) signer.sign(MESSAGE, i % 2 ? CONTEXT : {});
      await scheme.requestJoin(groupKey, ada.invitation);
    };
    expect(await leakOf(['bn-p256'], tpmDaa, [ada.memberKey, bob.memberKey], work)).toBe(undefined);
  });

  test("hides the issuer's key in a setup, an admission and a refresh", async () => {
    const member = await tpmDaa();
    const work = async (scheme) => {
      const store = memoryStore();
      const { groupKey, issuerKey } = await scheme.setup({ store });
      const issuer = scheme.issuer(issuerKey, { store });
      await issuer.issue((await member.requestJoin(groupKey, await issuer.invite('ada'))).request);
      await issuer.revoke({ lost: true });
      await issuer.refresh('ada');
    };
    // The sums check the proofs of two group keys and of the request.
    expectSameApartFromSums(await tracesOf(['bn-p256'], tpmDaa, [0, 1], work), 5);
  });
});

test.each(['min-pk', 'min-sig'])('bls %s hides its key and message', async (variant) => {
  const keys = [
    Uint8Array.of(1, ...seeded(0)(31)),
    Uint8Array.of(...new Uint8Array(31), 1),
    new Uint8Array(32).fill(63),
  ];
  const factory = (options) => bls({ variant, ...options });
  const work = (scheme, key) => [scheme.publicKey(key), scheme.sign(key, key)];
  expect(await leakOf(['bls12-381'], factory, keys, work)).toBe(undefined);
});

test.each(['min-pk', 'min-sig'])('bls %s hides its seed, its derived keys and their shares', async (variant) => {
  const seeds = [seeded(0)(32), new Uint8Array(32), new Uint8Array(32).fill(255)];
  const factory = (options) => bls({ variant, ...options });
  const work = (scheme, seed) =>
    scheme.split(scheme.deriveKey(seed, 'm/12381/0').secretKey, { threshold: 3, count: 10 });
  expect(await leakOf(['bls12-381'], factory, seeds, work)).toBe(undefined);
});

describe('bbs', () => {
  const KERNELS = ['bls12-381'];
  const lists = (count) => ['a', 'b'].map((word) => Array.from({ length: count }, (_, i) => `${word}${i}`));

  test('hides the key, the signature and every message, with and without tables', async () => {
    const secrets = lists(2).map((messages, index) => [seeded(index)(32), messages]);
    const work = (b, [seed, messages]) => {
      const { secretKey, publicKey } = b.keygen(seed);
      const signatures = Array.from({ length: SIGNATURES.curve }, () => b.sign(secretKey, messages));
      b.prove(publicKey, signatures[0], messages, { disclose: [0] });
      const holder = b.holder(publicKey, signatures[0], messages);
      for (let i = 0; i < 3; i++) holder.prove({ disclose: [1] });
    };
    expect(await leakOf(KERNELS, bbs, secrets, work)).toBe(undefined);
  });

  test('in a long list, hides all but the disclosed messages', async () => {
    const [[shown, other], issuer] = [lists(33), await bbs()];
    const secrets = [
      [...shown, 'yes'],
      [...shown, 'no'],
      [...other, 'yes'],
    ].map((messages) => {
      const { secretKey, publicKey } = issuer.keygen();
      return [publicKey, issuer.sign(secretKey, messages), messages];
    });
    const work = (b, signed) => b.prove(...signed, { disclose: shown.keys() });
    const [trace, ...traces] = await tracesOf(KERNELS, bbs, secrets, work);
    expect(traces.map((next) => differenceOf([trace, next]))).toEqual([undefined, expect.stringContaining('Vartime')]);
  });

  test.each([blindBbs, pseudonymBbs].map((factory) => [factory.name, factory]))(
    "%s hides the holder's messages and secrets, and the issuer's key",
    async (name, factory) => {
      const withNyms = name === 'pseudonymBbs';
      const work = (b, committedMessages) => {
        const { secretKey, publicKey } = b.keygen();
        const { commitment, ...own } = b.commit(committedMessages, withNyms ? { nymCount: 2 } : undefined);
        const issued = b.sign(secretKey, commitment, ['m'], { committedCount: 1, nymCount: withNyms ? 2 : undefined });
        const held = { committedMessages, proverBlind: own.proverBlind };
        if (!withNyms) return b.prove(publicKey, issued, ['m'], held);
        const signed = [publicKey, issued.signature, ['m']];
        const nymSecrets = b.finalize(...signed, { ...held, ...own, entropy: issued.entropy });
        return b.prove(...signed, { ...held, nymSecrets, context: 'shop' });
      };
      // The one sum is the issuer's check of the commitment, which is public.
      expectSameApartFromSums(await tracesOf(KERNELS, factory, lists(1), work), 1);
    },
  );
});

test.each(CURVES.filter(chosen))('ps06 on %s hides its key, but not the message', async (curve) => {
  const factory = (options) => ps06({ curve, ...options });
  const authority = await factory({});
  const { masterKey } = await authority.setup();
  const keys = [0, 1].map(() => authority.extract(masterKey, 'alice'));
  expect(await leakOf([curve], factory, keys, (scheme, key) => scheme.signer(key).sign(MESSAGE))).toBe(undefined);
  const signing = (scheme, message) => scheme.signer(keys[0]).sign(message);
  expect(await leakOf([curve], factory, ['yes', 'no'], signing)).toBeDefined();
});

/** How many sums in variable time each side computes. Their scalars come from frames that both sides see. */
const PUBLIC_SUMS = {
  tessaroZhu: { user: 2 },
  blindSchnorr: { user: 1 },
  abeOkamoto: { user: 2 },
  invariableBlind: { user: 2 },
  fairBlind: { user: 4, signer: 2 },
};

function expectSameApartFromSums(traces, count = 0) {
  const isSum = (line) => /^g.MultiplyVartime/.test(line);
  expect(traces[0].filter(isSum)).toHaveLength(count);
  expect(differenceOf(traces.map((trace) => trace.map((line) => (isSum(line) ? 'sum' : line))))).toBe(undefined);
}

describe.each(FACTORIES)('%s', (factory) => {
  const kernels = [{ blindRsa: 'rsa', blindBls: 'bls12-381' }[factory] ?? 'p256'];
  const create = (engine) => load({ factory, ...engine });
  const obtain = (user, signer, { publicKey, options }, message) =>
    user.obtain(publicKey, message, {
      ...options,
      send: async (frame) => (await signer.respond(frame, options)).reply,
    });

  test('the signer hides its key and nonces', async () => {
    const worlds = [await setUp({ factory }), await setUp({ factory }, { fresh: true })];
    const traces = await tracesOf(kernels, create, worlds, (scheme, world) =>
      obtain(world.scheme, scheme.signer(world.secretKey, world.options), world, 'abc'),
    );
    expectSameApartFromSums(traces, PUBLIC_SUMS[factory]?.signer);
  });

  test('the user hides the message and the blinding', async () => {
    const world = await setUp({ factory });
    const traces = await tracesOf(kernels, create, ['yes', 'no!'], (user, text) =>
      obtain(user, world.signer, world, text),
    );
    expectSameApartFromSums(traces, PUBLIC_SUMS[factory]?.user);
  });
});
