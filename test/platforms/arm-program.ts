// What `npm run test:arm` runs on both processors: seeded signatures by the frozen keys, through every kernel.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { bls } from '../../src/entries/bls.js';
import { hdmr18 } from '../../src/entries/hdmr18.js';
import { loadP256 } from '../../src/math/curves/load-p256.js';
import { loadArithmetic } from '../../src/math/rsa/load.js';
import { loadVoprf } from '../../src/schemes/privacy-pass/voprf.js';

const MESSAGE = '4.216 kW';
/** Tables start at the ninth. */
const SIGNATURES = 10;

let draws = 0;
const random = (length) =>
  new Uint8Array(createHash('shake256', { outputLength: length }).update(`${draws++}`).digest());
const options = { backend: 'wasm', unsafeRandom: random };

const [kernels, digests, verdicts] = [{}, {}, {}];

function record(name, { kernel }, ...values) {
  kernels[name] = kernel;
  digests[name] = createHash('sha256').update(Buffer.concat(values)).digest('hex');
}

for (const curve of ['bls12-381', 'bn254']) {
  const { values } = JSON.parse(readFileSync(`test/frozen/group/hdmr18.${curve}.json`, 'utf8'));
  const scheme = await hdmr18({ ...options, curve });
  const [signer, verifier] = [scheme.signer(values.memberKey), scheme.verifier(values.groupKey)];
  const signatures = Array.from({ length: SIGNATURES }, () => signer.sign(MESSAGE));
  record(curve, scheme, ...signatures);
  verdicts[curve] = [MESSAGE, 'another'].map((message) => verifier.verify(signatures.at(-1), message));
}

const scheme = await bls(options);
const { secretKey, publicKey } = scheme.keygen();
const signature = scheme.sign(secretKey, MESSAGE);
record('bls', scheme, publicKey, signature);
verdicts.bls = [MESSAGE, 'another'].map((message) => scheme.verify(publicKey, signature, message));

const p256 = await loadP256(options);
record('p256', p256, p256.G1.encode(p256.G1.mul(p256.G1.base, p256.Fr.reduce(random(48)))));

const voprf = await loadVoprf(options);
const { blinded } = voprf.blind(random(98));
record('p384', voprf, blinded, voprf.key(voprf.deriveKey(random(48), random(1))).blindEvaluate([blinded]).proof);

const rsa = await loadArithmetic(options);
record('rsa', rsa, rsa.modulus(random(256).map((byte) => byte | 0x81)).powers([[random(255), random(32)]]));

console.log(JSON.stringify({ arch: process.arch, kernels, digests, verdicts }));
