// The ways into tpm-daa, a TPM's responses among them.
import { p256 } from '@noble/curves/nist.js';
import { tpmDaa } from '../../src/entries/tpm-daa.js';
import { storeOf } from '../schemes/group/membership-life.js';
import { constant, replaying, SIGNED, sample } from '../schemes/tpm-daa/sample.js';
import { hex, unhex } from '../support/basics.js';

/** An endorsement key that has not joined. */
const OTHER = p256.Point.BASE.toHex(false);

export async function tpmDaaTargets(engine, { open, sealed, records }) {
  const scheme = await tpmDaa({ ...engine, unsafeRandom: constant });
  const { issuerKey, groupKey, laterGroupKey, ada, meter, store } = sample();
  const { tpmKey, prepared } = meter;
  const verifier = scheme.verifier(groupKey);
  const { secretKey, credential } = scheme.exportKey(ada.memberKey);
  const issuer = async (key = issuerKey) => scheme.issuer(key, { store: await storeOf(store) });
  const batch = (signature) => [signature, ada.signature].map((one) => ({ signature: one, message: SIGNED[0] }));
  const join = (invitation, options, replaced) =>
    scheme.requestJoin(groupKey, invitation, { prepared, send: replaying(meter.joining, replaced), ...options });
  async function sign(key, replaced) {
    const signature = await (await scheme.tpmSigner(key, { send: replaying(meter.signing, replaced) })).sign(...SIGNED);
    if (key === meter.memberKey && !verifier.verify(signature, ...SIGNED))
      throw new Error('a bad signature was released');
    return hex(signature);
  }
  const responses = (name, all, use) =>
    Object.entries(all).map(([label, good]) =>
      open(`${name} response ${label}`, unhex(good), (x) => use({ [label]: x })),
    );

  return [
    sealed('signature', unhex(ada.signature), (x) => verifier.check(x, SIGNED[0])),
    sealed('scoped signature', unhex(meter.signature), (x) => verifier.verify(x, ...SIGNED)),
    sealed('batched signature', unhex(ada.signature), (x) => verifier.verifyMany(batch(x))[0]),
    open('group key', unhex(groupKey), (x) => scheme.verifier(x).verify(ada.signature, SIGNED[0])),
    sealed(
      'group key to update',
      unhex(laterGroupKey),
      (x) => hex(x) !== groupKey && scheme.updateKey(ada.memberKey, x, ada.refresh),
    ),
    open(
      'leaked key',
      secretKey,
      (x) => !scheme.verifier(groupKey, { leakedKeys: [x] }).verify(ada.signature, SIGNED[0]),
    ),
    open('blocked tag', unhex(meter.signature.slice(712)), (x) => scheme.verifier(groupKey, { blockedTags: [x] })),
    open('member key', ada.memberKey, (x) => verifier.verify(scheme.signer(x).sign('m'), 'm')),
    open('member key in a TPM', meter.memberKey, sign),
    open('credential', credential, (x) => scheme.importKey(groupKey, secretKey, x)),
    open('issuer key', unhex(issuerKey), async (x) => (await issuer(x)).groupKey()),
    open('invitation', unhex(ada.invitation), (x) => scheme.requestJoin(groupKey, x)),
    open('attested invitation', meter.invitation, join),
    open('prepared join', prepared, (x) => join(meter.invitation, { prepared: x })),
    open('tpmKey', unhex(tpmKey), async (x) => (await issuer()).invite('meter2', { tpmKey: x, endorsementKey: OTHER })),
    open('endorsementKey', unhex(OTHER), async (x) => (await issuer()).invite('meter2', { tpmKey, endorsementKey: x })),
    open('request', unhex(ada.request), async (x) => hex(await (await issuer()).issue(x))),
    open('pending join', ada.pending, (x) => scheme.finishJoin(x, ada.response)),
    sealed('response', unhex(ada.response), (x) => scheme.finishJoin(ada.pending, x)),
    sealed('refresh', unhex(ada.refresh), (x) => scheme.updateKey(ada.memberKey, laterGroupKey, x)),
    ...responses('joining', meter.joining, (replaced) => join(meter.invitation, {}, replaced)),
    ...responses('signing', meter.signing, (replaced) => sign(meter.memberKey, replaced)),
    ...records(store, (altered) => scheme.issuer(issuerKey, { store: altered }).issue(meter.request)),
  ];
}
