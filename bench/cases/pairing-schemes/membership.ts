// The goals of `membership`, most of them against xsgs. `npm run bench:rotation` has those among 100,000 members,
// and `npm run bench:catch-up` that against an earlier build.
import type { Bytes } from '../../../src/entries/index.js';
import { type Backend, type Case, type Contender, contender, cycle, type Goal, perBackend } from '../../suite/case.js';
import { fixtureOf, MESSAGE } from './fixture.js';
import { times } from './scale.js';
import { CONTEXT, revokeMadeUp, type Service, serviceOn } from './service.js';
import { signing, USES, verifying, type Work } from './signing.js';

const CURVE = 'bls12-381';
const MISSED = 1000;

function signingIn(name: string, { scheme, groupKey, memberKey }: Service, ahead = false): Contender {
  const [signer, verifier] = [scheme.signer(memberKey), scheme.verifier(groupKey)];
  for (let i = 0; i < USES; i++) signer.sign(MESSAGE, CONTEXT);
  return contender({
    name,
    before: (count) => ahead && signer.precompute(count, CONTEXT),
    run: () => signer.sign(MESSAGE, CONTEXT),
    check: (signature) => signer.coupons === 0 && verifier.verify(signature, MESSAGE, CONTEXT),
  });
}

/** It also checks that signatures are as long as in epoch 0. */
export async function verifyingIn(name: string, service: Service, groupKey = service.groupKey): Promise<Contender> {
  const { scheme, memberKey } = service;
  const { length } = scheme.signer(memberKey).sign(MESSAGE, CONTEXT);
  const [signer, verifier] = [scheme.signer(await scheme.updateKey(memberKey, groupKey)), scheme.verifier(groupKey)];
  const next = cycle(times(8, () => signer.sign(MESSAGE, CONTEXT)));
  const run = (): boolean => verifier.verify(next(), MESSAGE, CONTEXT);
  for (let i = 0; i < USES; i++) run();
  const check = (valid: boolean) => valid && next().length === length && !verifier.verify(next(), 'other', CONTEXT);
  return contender({ name, run, check });
}

/** Two trustees' shares, and the name with its proof. */
export function openingIn(name: string, { scheme, shareKeys, store, memberKey }: Service): Contender {
  const trustees = shareKeys.slice(1).map((key) => scheme.trustee(key, { store }));
  const signature = scheme.signer(memberKey).sign(MESSAGE, CONTEXT);
  return contender({
    name,
    async run() {
      const shares = await Promise.all(trustees.map((trustee) => trustee.share(signature, MESSAGE, CONTEXT)));
      return trustees[0].combine(shares, signature, MESSAGE, CONTEXT);
    },
    check: (opened) => opened.name === 'ada',
  });
}

const inXsgs = async (work: Work, backend: Backend): Promise<Contender> =>
  work(`${backend}: xsgs`, await fixtureOf('xsgs', CURVE, backend));

const row = (
  what: string,
  goal: Goal | undefined,
  make: (backend: Backend, service: Service) => Promise<Contender[]>,
): Case => ({
  name: `membership/${what}`,
  suite: CURVE,
  goals: goal && [goal],
  prepare: (backends) => perBackend(backends, async (backend) => make(backend, await serviceOn(backend))),
});

/** On the fallback, making the records alone would take minutes. */
const onWasm = (spec: Case): Case => ({
  ...spec,
  slow: true,
  prepare: async (backends) => (backends.includes('wasm') ? spec.prepare(['wasm']) : []),
});

async function catchingUpInEach(_: Backend, service: Service): Promise<Contender[]> {
  const { scheme, memberKey, issuerKey, store } = service;
  const [groupKey, issuer] = [await revokeMadeUp(service, MISSED), scheme.issuer(issuerKey, { store })];
  const verifier = scheme.verifier(groupKey);
  const check = (key: Bytes): boolean => verifier.verify(scheme.signer(key).sign(MESSAGE), MESSAGE);
  const refreshed = async (): Promise<Bytes> => scheme.updateKey(memberKey, groupKey, await issuer.refresh('ada'));
  return [
    contender({ name: 'wasm', run: () => scheme.updateKey(memberKey, groupKey), check }),
    contender({ name: 'wasm: refresh', run: refreshed, check }),
  ];
}

export const MEMBERSHIP_CASES: Case[] = [
  row('sign, in a scope', { peer: 'wasm: xsgs', atLeast: 1 / 1.4 }, async (backend, service) => [
    signingIn(backend, service),
    await inXsgs(signing(), backend),
  ]),
  row('verify, in a scope', { peer: 'wasm: xsgs', atLeast: 1 / 1.4 }, async (backend, service) => [
    await verifyingIn(backend, service),
    await inXsgs(verifying(), backend),
  ]),
  row('sign, with a coupon', { peer: 'wasm: plain', atLeast: 10 }, async (backend, service) => [
    signingIn(backend, service, true),
    signingIn(`${backend}: plain`, service),
  ]),
  row('open, 2 of 3', { peer: 'wasm: verify', atLeast: 1 / 10 }, async (backend, service) => [
    openingIn(backend, service),
    await verifyingIn(`${backend}: verify`, service),
  ]),
  onWasm(
    row('verify, after 10,000 revocations', { peer: 'wasm: none', atLeast: 1 / 1.05 }, async (backend, service) => [
      await verifyingIn(backend, service, await revokeMadeUp(service, 10_000)),
      await verifyingIn(`${backend}: none`, service),
    ]),
  ),
  onWasm(row('catch up on 1,000 revocations', undefined, catchingUpInEach)),
];
