// Writes the frozen sample, once: `npx tsx test/schemes/tpm-daa/freeze.ts`.
import { writeFileSync } from 'node:fs';
import { startSwtpm } from '../../../bench/peers/swtpm.js';
import { memoryStore, toText } from '../../../src/entries/index.js';
import { tpmDaa } from '../../../src/entries/tpm-daa.js';
import { hex } from '../../support/basics.js';
import { constant, labelOf, SAMPLE_PATH, SIGNED } from './sample.js';

const [scheme, store, tpm] = [await tpmDaa(), memoryStore(), await startSwtpm()];
const { groupKey, issuerKey } = await scheme.setup({ store });
const issuer = scheme.issuer(issuerKey, { store });
const recording = (responses) => async (command) => {
  const response = await tpm.send(command);
  responses[labelOf(command)] = hex(response);
  return response;
};

async function join(name, attested = undefined, options = undefined) {
  const invitation = await issuer.invite(name, attested);
  const { request, pending } = await scheme.requestJoin(groupKey, invitation, options);
  const response = await issuer.issue(request);
  const memberKey = await scheme.finishJoin(pending, response);
  const values = {
    invitation: attested ? toText(invitation) : hex(invitation),
    request: hex(request),
    response: hex(response),
  };
  return { ...values, pending: toText(pending), memberKey: toText(memberKey), identity: scheme.identity(memberKey) };
}

const [ada, bob] = [await join('ada'), await join('bob')];
const [joining, signing] = [{}, {}];
const { prepared, tpmKey, endorsementKey } = await scheme.prepareJoin(groupKey, { send: tpm.send });
const meter = await join('meter', { tpmKey, endorsementKey }, { prepared, send: recording(joining) });
const signer = await (await tpmDaa({ unsafeRandom: constant })).tpmSigner(meter.memberKey, {
  send: recording(signing),
});
const signature = hex(await signer.sign(...SIGNED));
await tpm.close();

const openInvitation = hex(await issuer.invite('eve'));
const laterGroupKey = hex(await issuer.revoke({ names: ['bob'], ban: true }));
const entries = {};
for await (const [key, value] of store.list('')) entries[key] = toText(value);
const shown = { prepared: toText(prepared), tpmKey: hex(tpmKey), endorsementKey: hex(endorsementKey) };
const values = {
  ...{ issuerKey: hex(issuerKey), groupKey: hex(groupKey), laterGroupKey, openInvitation },
  ada: {
    ...ada,
    signature: hex(scheme.signer(ada.memberKey).sign(SIGNED[0])),
    refresh: hex(await issuer.refresh('ada')),
  },
  bob,
  meter: { ...meter, ...shown, signature, joining, signing },
  store: entries,
};
writeFileSync(SAMPLE_PATH, `${JSON.stringify(values, null, 2)}\n`, { flag: 'wx' });
