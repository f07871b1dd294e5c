// The host's and the TPM's shares of a tpm-daa signature: `npm run bench:tpm [-- SIGNATURES]`. It starts its own swtpm.
import { tpmDaaGroup } from '../cases/tpm-daa.js';
import { argumentsOf, command, wholeOf } from '../cli/usage.js';
import { hasSwtpm, SWTPM, type Swtpm, startSwtpm } from '../peers/swtpm.js';
import type { Backend } from '../suite/case.js';

const USAGE = `Usage: npm run bench:tpm -- [SIGNATURES]
Signs SIGNATURES times (default: 500, and a tenth of that on the fallback) with a key in a software TPM, and prints medians.
The TPM's share is the time within send, and the host's is the rest.`;
const MESSAGE = '4.216 kW';
/** Enough for every table to be built. */
const WARM_UP = 20;

const median = (values: number[]): string => values.sort((a, b) => a - b)[values.length >> 1].toFixed(3);

async function measureOn(backend: Backend, tpm: Swtpm, count: number): Promise<void> {
  let inTpm = 0;
  async function send(frame: Uint8Array): Promise<Uint8Array> {
    const began = performance.now();
    const response = await tpm.send(frame);
    inTpm += performance.now() - began;
    return response;
  }
  const { scheme, groupKey, join } = await tpmDaaGroup(backend);
  const [signer, verifier] = [await scheme.tpmSigner(await join('ada', { send }), { send }), scheme.verifier(groupKey)];

  for (const [title, context] of Object.entries({ 'no scope': {}, 'known scope': { scope: 'poll' } })) {
    const [host, own]: number[][] = [[], []];
    const signed = [];
    for (let i = -WARM_UP; i < count; i++) {
      inTpm = 0;
      const began = performance.now();
      const signature = await signer.sign(MESSAGE, context);
      if (i < 0) continue;
      host.push(performance.now() - began - inTpm);
      own.push(inTpm);
      signed.push({ signature, message: MESSAGE, ...context });
    }
    if (!verifier.verifyMany(signed).every(Boolean)) throw new Error('a signature does not verify');
    console.log(`${backend}, ${title}: host ${median(host)} ms, TPM ${median(own)} ms`);
  }
}

await command(async () => {
  const count = wholeOf('SIGNATURES', argumentsOf(USAGE, 1).positionals[0], 10, 100_000) ?? 500;
  if (!hasSwtpm()) throw new Error(`this needs ${SWTPM}`);
  const tpm = await startSwtpm();
  try {
    await measureOn('wasm', tpm, count);
    await measureOn('js', tpm, Math.ceil(count / 10));
  } finally {
    await tpm.close();
  }
});
