// The pool against the same calls on one thread. It runs in Node and in a page, on the package at `entries`.
import type * as Hdmr18 from '../../src/entries/hdmr18.js';
import type * as Index from '../../src/entries/index.js';
import type * as Workers from '../../src/entries/workers.js';

const SIGNATURES = 2048;
const MEMBERS = 2000;
const MESSAGE = '4.216 kW';

export interface Gain {
  work: string;
  aloneMs: number;
  pooledMs: number;
}

async function gainOf(work: string, rounds: number, ...ways: (() => Promise<boolean> | boolean)[]): Promise<Gain> {
  const best = ways.map(() => Number.POSITIVE_INFINITY);
  for (let round = 0; round < rounds; round++) {
    for (const [i, way] of ways.entries()) {
      const start = performance.now();
      if (!(await way())) throw new Error(`${work} gave a wrong answer`);
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  return { work, aloneMs: best[0], pooledMs: best[1] };
}

export async function poolGains(entries: string, size: number, rounds: number): Promise<Gain[]> {
  const { memoryStore }: typeof Index = await import(`${entries}/index.js`);
  const { hdmr18 }: typeof Hdmr18 = await import(`${entries}/hdmr18.js`);
  const { createPool }: typeof Workers = await import(`${entries}/workers.js`);
  const [scheme, pool, store] = [await hdmr18({ backend: 'wasm' }), await createPool({ size }), memoryStore()];
  const { groupKey, issuerKey, openerKey } = await scheme.setup({ store });
  const issuer = scheme.issuer(issuerKey, { store });
  async function join(name: string): Promise<Index.Signer> {
    const { request, pending } = await scheme.requestJoin(groupKey, await issuer.invite(name));
    return scheme.signer(await scheme.finishJoin(pending, await issuer.issue(request)));
  }

  const signer = await join('first');
  const items = Array.from({ length: SIGNATURES }, () => ({ signature: signer.sign(MESSAGE), message: MESSAGE }));
  const verifier = scheme.verifier(groupKey);
  const verifying = await gainOf(
    `verifyMany of ${SIGNATURES}`,
    rounds,
    () => verifier.verifyMany(items).every(Boolean),
    async () => (await pool.verifyMany(groupKey, items)).every(Boolean),
  );

  for (let i = 2; i < MEMBERS; i++) {
    await issuer.issue((await scheme.requestJoin(groupKey, await issuer.invite(`${i}`))).request);
  }
  const last = (await join('last')).sign(MESSAGE);
  const opener = scheme.opener(openerKey, { store });
  const opening = await gainOf(
    `open the last of ${MEMBERS}`,
    5 * rounds,
    async () => (await opener.open(last, MESSAGE)).name === 'last',
    async () => (await pool.open(openerKey, { store }, last, MESSAGE)).name === 'last',
  );
  await pool.close();
  return [verifying, opening];
}
