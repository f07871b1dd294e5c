// What was stored must keep working.
import { expect, test } from 'vitest';
import { toText } from '../../../src/entries/index.js';
import { tpmDaa } from '../../../src/entries/tpm-daa.js';
import { BACKENDS, codeOf, hex } from '../../support/basics.js';
import { storeOf } from '../group/membership-life.js';
import { constant, replaying, SIGNED, sample } from './sample.js';

const { issuerKey, groupKey, laterGroupKey, openInvitation, ada, bob, meter, store } = sample();

test.each(BACKENDS)('on %s the members of the frozen sample join and sign as they did', async (backend) => {
  const scheme = await tpmDaa({ backend, unsafeRandom: constant });
  for (const { pending, response, memberKey, identity } of [ada, meter]) {
    expect([toText(await scheme.finishJoin(pending, response)), scheme.identity(memberKey)]).toEqual([
      memberKey,
      identity,
    ]);
  }
  const joined = await scheme.requestJoin(groupKey, meter.invitation, {
    prepared: meter.prepared,
    send: replaying(meter.joining),
  });
  const signer = await scheme.tpmSigner(meter.memberKey, { send: replaying(meter.signing) });
  expect([joined.request, await signer.sign(...SIGNED)].map(hex)).toEqual([meter.request, meter.signature]);
  const verifier = scheme.verifier(groupKey);
  expect([verifier.verify(ada.signature, SIGNED[0]), verifier.verify(meter.signature, ...SIGNED)]).toEqual([
    true,
    true,
  ]);
  const updated = await scheme.updateKey(ada.memberKey, laterGroupKey, ada.refresh);
  expect(scheme.verifier(laterGroupKey).verify(scheme.signer(updated).sign('m'), 'm')).toBe(true);
});

test.each(BACKENDS)('on %s the frozen books give the same answers, and go on', async (backend) => {
  const scheme = await tpmDaa({ backend });
  const issuer = scheme.issuer(issuerKey, { store: await storeOf(store) });
  const answers = [
    issuer.groupKey({ revision: 0 }),
    issuer.groupKey(),
    issuer.issue(meter.request),
    issuer.refresh('ada'),
  ];
  expect((await Promise.all(answers)).map(hex)).toEqual([groupKey, laterGroupKey, meter.response, ada.refresh]);
  const { tpmKey, endorsementKey } = meter;
  const refused = [
    () => issuer.issue(bob.request),
    () => issuer.invite('bob'),
    () => issuer.invite('joe', { tpmKey, endorsementKey }),
  ];
  expect(await Promise.all(refused.map(codeOf))).toEqual(['revoked', 'revoked', 'duplicate']);
  const { request, pending } = await scheme.requestJoin(laterGroupKey, openInvitation);
  expect(scheme.identity(await scheme.finishJoin(pending, await issuer.issue(request)))).toHaveLength(64);
});
