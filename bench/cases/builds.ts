// Every build that this engine can run, in turns. `wasm` is the one that the library picks, and no other should beat it.
import { compile } from '../../src/core/backend.js';
import { toBigInt } from '../../src/core/bigint.js';
import { type Builds, hasWideArithmetic } from '../../src/core/builds.js';
import type { Options } from '../../src/core/options.js';
import { systemRandom } from '../../src/core/random.js';
import type { PairingCurveName } from '../../src/math/curves/groups.js';
import { BLS12_381_BUILDS } from '../../src/math/curves/load-bls12-381.js';
import { BN_P256_BUILDS, loadBnP256 } from '../../src/math/curves/load-bn-p256.js';
import { BN254_BUILDS } from '../../src/math/curves/load-bn254.js';
import { loadP256, P256_BUILDS } from '../../src/math/curves/load-p256.js';
import { loadPairing } from '../../src/math/curves/load-pairing.js';
import { loadArithmetic, RSA_BUILDS } from '../../src/math/rsa/load.js';
import { type Case, type Contender, contender } from '../suite/case.js';
import { fixtureOn } from './pairing-schemes/fixture.js';
import { signing } from './pairing-schemes/signing.js';
import { powerOf } from './rsa.js';

const BUILDS: Record<string, Builds> = {
  'bls12-381': BLS12_381_BUILDS,
  bn254: BN254_BUILDS,
  'bn-p256': BN_P256_BUILDS,
  p256: P256_BUILDS,
  'rsa-2048': RSA_BUILDS,
};

/** Leaves room for noise, since one of the named builds is the chosen one itself. */
const AT_LEAST = 0.9;

type Work = (name: string, options: Options) => Promise<Contender>;

const onEachBuild = (what: string, suite: string, work: Work): Case => ({
  name: `builds/${what}`,
  suite,
  goals: Object.keys(BUILDS[suite]).map((build) => ({ peer: `wasm: ${build}`, atLeast: AT_LEAST, on: 'all' })),
  async prepare(backends) {
    if (!backends.includes('wasm')) return [];
    const contenders = [await work('wasm', { backend: 'wasm' })];
    for (const [build, code] of Object.entries(BUILDS[suite])) {
      if (build === 'wide' && !hasWideArithmetic()) continue;
      contenders.push(await work(`wasm: ${build}`, { backend: 'wasm', modules: [await compile(code)] }));
    }
    return contenders;
  },
});

const pairing = (curve: PairingCurveName | 'bn-p256'): Case =>
  onEachBuild('pairing', curve, async (name, options) => {
    const { Fr, G1, G2, GT, pair } = await (curve === 'bn-p256'
      ? loadBnP256(options)
      : loadPairing({ ...options, curve }));
    const k = Fr.reduce(systemRandom(48));
    const [Q, expected] = [G2.mul(G2.base, k), pair([[G1.mul(G1.base, k), G2.base]])];
    return contender({ name, run: () => pair([[G1.base, Q]]), check: (g) => GT.equals(g, expected) });
  });

export const BUILD_CASES: Case[] = [
  pairing('bls12-381'),
  pairing('bn254'),
  pairing('bn-p256'),
  onEachBuild('hdmr18 sign', 'bls12-381', async (name, options) =>
    signing()(name, await fixtureOn(await loadPairing(options), 'hdmr18')),
  ),
  onEachBuild('multiplication', 'p256', async (name, options) => {
    const { Fr, G1 } = await loadP256(options);
    const [j, k] = [0, 1].map(() => Fr.reduce(systemRandom(48)));
    const [P, expected] = [j, Fr.mul(j, k)].map((scalar) => G1.mul(G1.base, scalar));
    return contender({ name, run: () => G1.mul(P, k), check: (kP) => G1.equals(kP, expected) });
  }),
  onEachBuild('power', 'rsa-2048', async (name, options) => {
    const { base, exponent, n, expected } = powerOf(2048);
    const N = (await loadArithmetic(options)).modulus(n);
    return contender({ name, run: () => N.powers([[base, exponent]]), check: (x) => toBigInt(x) === expected });
  }),
];
