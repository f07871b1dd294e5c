// The fuzzer's targets in Privacy Pass: its messages, keys and headers, and the directory.
import { memoryStore } from '../../src/entries/index.js';
import { privacyPass } from '../../src/entries/privacy-pass.js';
import { hex, unhex } from '../support/basics.js';
import type { Target } from './targets.js';

const NAMES = { issuerName: 'issuer.example', origins: ['origin.example'] };
const textOf = (x) => (typeof x === 'string' ? x : Buffer.from(x).toString('latin1'));

export async function privacyPassTargets(
  { type, keys: [{ secretKey, publicKey }], values: v },
  engine,
): Promise<Target[]> {
  const pp = await privacyPass({ type, ...engine });
  const [key, issuer] = [type === 1 ? secretKey : publicKey, pp.issuer([secretKey])];
  const origin = () => pp.origin({ ...NAMES, keys: [key], store: memoryStore() });
  const issued = async (request, batch?) => hex(await issuer.issue(request, { batch }));
  const directory = await issuer.fetch(
    new Request('https://issuer.example/.well-known/private-token-issuer-directory'),
  );
  const written = (text) => hex(Buffer.from(text));

  const targets = [
    ['secret key', secretKey, (x) => hex(pp.publicKey(x))],
    ['public key', publicKey, (x) => hex(pp.request(v.challenge, x).request)],
    ['challenge', v.challenge, (x) => hex(pp.request(x, publicKey).request)],
    ['request', v.request, issued],
    ['state', v.state, (x) => hex(pp.finalize(x, v.response))],
    ['response', v.response, (x) => hex(pp.finalize(v.state, x)), 'sealed'],
    ['token', v.token, (x) => pp.verify(key, x, v.challenge), 'sealed'],
    [
      'redeemed token',
      v.token,
      (x) => origin().redeem(`PrivateToken token=${Buffer.from(x).toString('base64')}`),
      'sealed',
    ],
    ['generic batch', v.generic, (x) => issued(x, 'generic')],
    ['generic response', v.genericResponse, (x) => pp.splitResponses(v.generic, x)],
    ['amortized batch', v.amortized, (x) => issued(x, 'amortized')],
    ['amortized response', v.amortizedResponse, (x) => pp.finalizeAmortized(v.amortizedState, x), 'sealed'],
    ['WWW-Authenticate', written((await origin().challenge()).header), (x) => pp.readChallenges(textOf(x))],
    ['Authorization', written(pp.authorization(v.token)), (x) => origin().redeem(textOf(x))],
    [
      'directory',
      written(await directory.text()),
      (x) => pp.directory('issuer.example', { fetch: async () => new Response(x) }),
    ],
  ];
  return targets
    .filter(([, good]) => good)
    .map(([name, good, use, sealed]) => ({
      name: `privacy-pass ${type} ${name}`,
      good: unhex(good),
      use,
      sealed: !!sealed,
    }));
}
