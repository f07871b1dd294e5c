import { memoryStore } from 'veilsig';
import { hdmr18 } from 'veilsig/hdmr18';

export async function groupOfOne(options) {
  const scheme = await hdmr18(options);
  const store = memoryStore();
  const keys = await scheme.setup({ store });
  const issuer = scheme.issuer(keys.issuerKey, { store });
  const { request, pending } = await scheme.requestJoin(keys.groupKey, await issuer.invite('ann'));
  return { ...keys, scheme, store, memberKey: await scheme.finishJoin(pending, await issuer.issue(request)) };
}

export async function flow(options) {
  const { scheme, groupKey, memberKey } = await groupOfOne(options);
  const signature = scheme.signer(memberKey).sign('yes');
  const verifier = scheme.verifier(groupKey);
  return { backend: scheme.backend, verdicts: ['yes', 'no'].map((message) => verifier.verify(signature, message)) };
}
