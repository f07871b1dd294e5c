// Every place where bytes from outside enter, each with a good value to start from. Most come from the frozen samples.
import { readFileSync } from 'node:fs';
import { bbs, blindBbs, pseudonymBbs } from '../../src/entries/bbs.js';
import { bls } from '../../src/entries/bls.js';
import { fromText, inspect, memoryStore, toText } from '../../src/entries/index.js';
import { membership } from '../../src/entries/membership.js';
import { pairingGroups } from '../../src/entries/pairing.js';
import { ps06 } from '../../src/entries/ps06.js';
import { redeem, spend } from '../../src/entries/quota.js';
import { loadVoprf } from '../../src/schemes/privacy-pass/voprf.js';
import * as BBS from '../schemes/bbs/sample.js';
import { frozen, load, optionsOfSample, reopened, storeWith } from '../schemes/blind/support.js';
import { CONTEXT, MESSAGE, samplePath } from '../schemes/group/life.js';
import { allOf, archiveOf, membershipSample, storeOf, WHOLE } from '../schemes/group/membership-life.js';
import { ROWS } from '../schemes/group/table.js';
import { CURVES, hex, seeded, unhex } from '../support/basics.js';
import { collect, groupOf } from '../support/group.js';
import { ATTRIBUTES } from '../support/membership.js';
import { resealed } from '../support/reseal.js';
import { privacyPassTargets } from './privacy-pass.js';
import { tpmDaaTargets } from './tpm-daa.js';

export interface Target {
  name: string;
  /** In text form if it has a header, and otherwise as bytes. */
  good: string | Uint8Array;
  use(value): unknown;
  /** `use` must throw, or give `false` or `null`, for every other value than the good one. */
  sealed?: boolean;
}

const json = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), 'utf8'));
const open = (name, good, use): Target => ({ name, good, use });
const sealed = (name, good, use): Target => ({ name, good, use, sealed: true });
const under = (prefix, targets) =>
  targets.filter(({ good }) => good).map((target) => ({ ...target, name: `${prefix} ${target.name}` }));

/** One target for each record of a store. */
const records = (entries, use) =>
  Object.entries(entries ?? {}).map(([key, good], index) =>
    open(`record ${index}`, good, async (value) => use(await storeOf({ ...entries, [key]: value }))),
  );

async function groupTargets(row, suite, engine) {
  const scheme = await row.factory({ ...row.suites[suite], ...engine });
  const { values: v, store: entries } = json(samplePath(row, suite));
  const verifier = scheme.verifier(v.groupKey);
  const issuer = async (key = v.issuerKey) => scheme.issuer(key, { store: await storeOf(entries) });
  const opened = (key, store, signature = v.signature) => scheme.opener(key, { store }).open(signature, MESSAGE);
  const { requestJoin } = groupOf(scheme, v, memoryStore());
  const signs = (key) => verifier.verify(scheme.signer(key).sign('m'), 'm');
  const batch = (signature) => [signature, v.revokedSignature].map((one) => ({ signature: one, message: MESSAGE }));

  return under(`${row.label ?? row.name} ${suite}`, [
    sealed('signature', v.signature, (x) => verifier.check(x, MESSAGE)),
    sealed('scoped signature', v.scopedSignature, (x) => verifier.verify(x, MESSAGE, CONTEXT)),
    sealed('batched signature', v.signature, (x) => verifier.verifyMany(batch(x))[0]),
    sealed('opened signature', v.openerKey && v.signature, async (x) => opened(v.openerKey, await storeOf(entries), x)),
    open('proof', v.proof, (x) => scheme.judge(v.groupKey, x, v.signature, MESSAGE)),
    open('group key', v.laterGroupKey, (x) => scheme.verifier(x).verify(v.laterSignature, MESSAGE)),
    open('group key to update', v.laterGroupKey, (x) => scheme.updateKey(v.memberKey, x, v.refresh)),
    open('group key to join', v.groupKey, (x) => requestJoin(x, v.invitation)),
    open('member key', v.memberKey, signs),
    open('member key to update', v.memberKey, (x) => scheme.updateKey(x, v.laterGroupKey, v.refresh)),
    open('leaked key', v.laterMemberKey, async (x) => (await issuer()).revoke({ leakedKey: x })),
    open('issuer key', v.issuerKey, async (x) => (await issuer(x)).issue(v.request)),
    open('opener key', v.openerKey, async (x) => opened(x, await storeOf(entries))),
    open('linker key', v.linkerKey, (x) => scheme.linker(x, v.groupKey).tag(v.signature, MESSAGE)),
    open('opener', v.opener, (x) => scheme.setup({ ...row.setup?.(suite, 0), store: memoryStore(), opener: x })),
    open('invitation', v.invitation, (x) => requestJoin(v.groupKey, x)),
    open('request', v.request, async (x) => {
      // Under a new invitation, since a used one would be refused before its request is read.
      const fresh = await issuer();
      const invitation = fromText(v.invitation);
      const request = Buffer.from(x.buffer ? x : fromText(x));
      const at = request.indexOf(invitation.subarray(4, -4));
      if (at < 0) return fresh.issue(x);
      request.set((await fresh.invite('erin')).subarray(4, -4), at);
      return fresh.issue(resealed(request));
    }),
    open('pending join', v.pending, (x) => scheme.finishJoin(x, v.response)),
    open('response', v.response, (x) => scheme.finishJoin(v.pending, x)),
    open('refresh', v.refresh, (x) => scheme.updateKey(v.memberKey, v.laterGroupKey, x)),
    ...records(entries, async (store) => {
      const books = scheme.issuer(v.issuerKey, { store });
      await books.groupKey();
      await collect(books.members());
      await books.issue(v.request);
      if (v.refresh) await books.refresh('alice');
      if (v.openerKey) await opened(v.openerKey, store);
      return books.revoke(row.byName[0] ? { names: ['alice'] } : { leakedKey: v.memberKey });
    }),
  ]);
}

/** What `membership` has beyond the other group schemes. */
async function membershipTargets(curve, engine) {
  const scheme = await membership({ curve, ...engine });
  const { fingerprint, values: v, store: entries } = membershipSample(curve);
  const issuer = async (key = v.issuerKey) => scheme.issuer(key, { store: await storeOf(entries) });
  const trustee = async (key = v.firstShareKey1) => scheme.trustee(key, { store: await storeOf(entries) });
  const signed = [v.signature, MESSAGE, WHOLE];
  const verifier = scheme.verifier(v.groupKey);
  const own = { recoveryKey: v.recoveryKey, opener: fingerprint };
  const [trustees, deals, confirmations] = ['firstTrustee', 'firstDeal', 'firstConfirmation'].map((name) =>
    allOf(v, name),
  );
  const handed = allOf(v, 'nextDeal');
  const takeOver = (all, from) => scheme.accept(v.nextTrusteeKey1, v.nextRoster, all, { from });
  const audited = async (keys, archive) => (await collect(scheme.audit(keys, archive))).every(({ ok }) => ok);
  const saved = [v.lastGroupKey, v.laterGroupKey];
  const withoutLog = Object.fromEntries(Object.entries(entries).filter(([key]) => !key.includes('/log/')));

  return under(`membership ${curve} whole`, [
    open('trustee', trustees[0], (x) => scheme.roster(trustees.with(0, x), { threshold: 2 })),
    open('trustee key', v.firstTrusteeKey1, (x) => scheme.accept(x, v.firstRoster, deals)),
    open('roster', v.firstRoster, (x) => scheme.deal(v.firstTrusteeKey1, x) && scheme.fingerprint(x)),
    sealed('roster of a ceremony', v.firstRoster, (x) => scheme.committee(x, deals, confirmations)),
    sealed('deal', deals[1], (x) => scheme.accept(v.firstTrusteeKey1, v.firstRoster, deals.with(1, x))),
    sealed('deal of a handover', handed[1], (x) => takeOver(handed.with(1, x), v.opener)),
    sealed('confirmation', confirmations[1], (x) => scheme.committee(v.firstRoster, deals, confirmations.with(1, x))),
    sealed('opener', v.opener, (x) => scheme.setup({ store: memoryStore(), opener: x })),
    open('opener who hands over', v.opener, (x) => takeOver(handed, x)),
    open('committee', v.committee, (x) => scheme.fingerprint(x)),
    open('share key', v.nextShareKey1, async (x) => (await trustee(x)).share(...signed)),
    open('share key to combine', v.firstShareKey1, async (x) =>
      (await trustee(x)).combine([v.share1, v.share2], ...signed),
    ),
    open('share key to hand over', v.firstShareKey1, (x) => scheme.handOver(x, v.nextRoster)),
    sealed('opening share', v.share2, async (x) => (await trustee()).combine([v.share1, x], ...signed)),
    sealed('proof', v.proof, (x) => scheme.ruling(v.laterGroupKey, x, ...signed)),
    sealed('signature', v.signature, (x) => verifier.check(x, MESSAGE, WHOLE)),
    sealed('archived signature', v.signature, (x) => audited(saved, archiveOf({ ...v, signature: x }))),
    open('group key to audit', v.laterGroupKey, (x) => audited([v.lastGroupKey, x], archiveOf(v))),
    open('group key to update', v.laterGroupKey, (x) => scheme.updateKey(v.memberKey, x, v.refresh)),
    open('group key to restore', v.laterGroupKey, async (x) => {
      const books = scheme.issuer(v.issuerKey, { store: await storeOf(withoutLog) });
      for (const key of [v.lastGroupKey, x]) await books.restore(key);
    }),
    open('recovery key', v.recoveryKey, (x) =>
      scheme.requestJoin(v.laterGroupKey, v.invitation, { ...own, recoveryKey: x }),
    ),
    open('invitation', v.invitation, (x) => scheme.requestJoin(v.laterGroupKey, x, own)),
    open('pending join', v.pending, (x) => scheme.finishJoin(x, v.response)),
    open('member key', v.laterMemberKey, (x) => scheme.signer(x).sign('m', WHOLE)),
    sealed('refresh', v.refresh, (x) => scheme.updateKey(v.memberKey, v.laterGroupKey, x)),
    sealed('root key', v.rootKey, async (x) => (await issuer()).rotate({ rootKey: x })),
    open('issuer key', v.issuerKey, async (x) => (await issuer(x)).refresh('alice')),
    ...records(entries, async (store) => {
      const books = scheme.issuer(v.issuerKey, { store });
      await books.census();
      await books.refresh('alice');
      await books.invite('carol', { attributes: ATTRIBUTES });
      return books.rotate({ rootKey: v.rootKey });
    }),
  ]);
}

function rsaKeyTargets(scheme, { publicKey, secretKey }) {
  const keys = { spki: publicKey, 'spki-pss': publicKey, pkcs8: secretKey };
  const jwk = scheme.exportKey('jwk', secretKey);
  const pem = (der) => `-----BEGIN PUBLIC KEY-----\n${Buffer.from(der).toString('base64')}\n-----END PUBLIC KEY-----`;
  const inJwk = (part) => (x) =>
    scheme.importKey('jwk', { ...jwk, [part]: x.buffer ? Buffer.from(x).toString('base64url') : x });
  return [
    ...Object.entries(keys).map(([format, key]) =>
      open(format, scheme.exportKey(format, key), (x) => scheme.importKey(format.replace('-pss', ''), x)),
    ),
    open('pem', scheme.exportKey('spki', publicKey), (x) => scheme.importKey('spki', pem(x))),
    ...['n', 'e', 'p', 'q'].map((part) => open(`jwk ${part}`, Buffer.from(jwk[part], 'base64url'), inJwk(part))),
    open('exported key', secretKey, (x) => scheme.exportKey('pkcs8', x)),
  ];
}

async function blindTargets(v, engine) {
  const { factory, curve, variant, bits, publicKey, trustee, record } = v;
  const scheme = await load({ factory, curve, variant, bits, ...engine });
  const options = optionsOfSample(v);
  const respond = async (frame, { key = v.secretKey, store = undefined, ...more } = {}) =>
    scheme
      .signer(key, { ...options, store: store ?? (await storeWith(reopened(v))) })
      .respond(frame, { ...options, ...more });
  const last = v.challenge ?? v.request;
  const tag = trustee && scheme.tagOf(v.signature);
  const signature = v.challenge ? v.signature : unhex(v.signature);

  return under(`${scheme.name} ${scheme.suite}`, [
    sealed('signature', signature, (x) => scheme.verify(publicKey, x, 'abc', options)),
    open(
      'public key',
      publicKey,
      (x) => scheme.start(x, 'abc', options) && scheme.verify(x, signature, 'abc', options),
    ),
    open('secret key', v.secretKey, (key) => respond(last, { key })),
    open('request', v.request, (x) => respond(x, { store: memoryStore() })),
    open('challenge', v.challenge, (x) => respond(x)),
    open('first state', v.firstState, (x) => scheme.next(x, v.commitment)),
    open('commitment', v.commitment, (x) => scheme.next(v.firstState, x)),
    open('state', v.state, (x) => scheme.next(x, v.response)),
    sealed('response', v.response, (x) => scheme.next(v.state, x)),
    sealed('enrolment request', v.enrolmentRequest, (x) => scheme.enrolAccept(publicKey, x, 'alice')),
    open('pending enrolment', v.pendingEnrolment, (x) => scheme.enrolFinish(x, v.enrolmentResponse)),
    open('enrolment response', v.enrolmentResponse, (x) => scheme.enrolFinish(v.pendingEnrolment, x)),
    open('opening', v.opening, (opening) => scheme.start(publicKey, 'abc', { opening })),
    open('handle', v.handle, (handle) => respond(v.request, { handle })),
    open('trustee', trustee, (x) => scheme.start(publicKey, 'abc', { trustee: x })),
    open('trustee key', v.trusteeKey, (x) => scheme.traceIssuance(x, record)),
    open('issuance record', record, (x) => scheme.traceIssuance(v.trusteeKey, x)),
    sealed('trace proof', v.traceProof, (proof) => scheme.verifyTrace(trustee, { record, tag, proof })),
    ...(variant ? rsaKeyTargets(scheme, v) : []),
  ]);
}

async function blsTargets(variant, engine) {
  const scheme = await bls({ variant, ciphersuite: 'pop', ...engine });
  const { secretKey, publicKey } = scheme.keygen(new Uint8Array(32));
  const signature = scheme.sign(secretKey, 'm');
  const item = { publicKey, signature, message: 'm' };
  return under(`bls ${variant}`, [
    sealed('signature', signature, (x) => scheme.verify(publicKey, x, 'm')),
    sealed('batched signature', signature, (x) => scheme.verifyMany([{ ...item, signature: x }, item])[0]),
    sealed('public key', publicKey, (x) => scheme.fastAggregateVerify([x], signature, 'm')),
    sealed('possession', scheme.provePossession(secretKey), (x) => scheme.verifyPossession(publicKey, x)),
    open('aggregate', signature, (x) => hex(scheme.aggregate([x, signature]))),
    open('secret key', secretKey, (x) => hex(scheme.sign(x, 'm'))),
    sealed('key of a keyset', publicKey, (x) => scheme.keyset([x]).fastAggregateVerify([0], signature, 'm')),
    sealed('signature for a keyset', signature, (x) => scheme.keyset([publicKey]).fastAggregateVerify([0], x, 'm')),
    open('summed key', publicKey, (x) => hex(scheme.aggregatePublicKeys([x, publicKey]))),
    open('seed', secretKey, (x) => hex(scheme.deriveKey(x, 'm/1').secretKey)),
    open('path', Buffer.from('m/12381/0'), (x) => hex(scheme.deriveKey(secretKey, `${Buffer.from(x)}`).secretKey)),
    open('split key', secretKey, (x) => scheme.split(x, { threshold: 2, count: 2 }).length),
    open('share', signature, (x) => hex(scheme.combine([x, signature].map((part, i) => [i + 1, part])))),
  ]);
}

async function bbsTargets({ ciphersuite, seed, secretKey, publicKey, plain, blind, pseudonyms: v }, engine) {
  const [p, b, n] = await Promise.all([bbs, blindBbs, pseudonymBbs].map((load) => load({ ciphersuite, ...engine })));
  const { MESSAGES, HEADER, DISCLOSED, EXPECTED, BLIND_EXPECTED, NYM, SHOWING, heldOf } = BBS;
  const item = { publicKey, proof: plain.proof, disclosed: DISCLOSED, ...EXPECTED };
  const counted = { ...HEADER, committedCount: 2 };
  const shown = (proof, pseudonym) =>
    n.checkProof(publicKey, proof, DISCLOSED, { ...BLIND_EXPECTED, ...NYM, pseudonym });
  const signed = [publicKey, v.signature, MESSAGES];
  const finalized = (change) =>
    n.finalize(...signed, { ...heldOf(v), proverNyms: v.proverNyms, entropy: v.entropy, ...change });

  const targets = [
    open('seed', seed, (x) => hex(p.keygen(x).secretKey)),
    open('secret key', secretKey, (x) => hex(p.sign(x, MESSAGES))),
    sealed('public key', publicKey, (x) => p.checkProof(x, plain.proof, DISCLOSED, EXPECTED)),
    sealed('signature', plain.signature, (x) => p.verify(publicKey, x, MESSAGES, HEADER)),
    sealed('signature to prove', plain.signature, (x) =>
      hex(p.prove(publicKey, x, MESSAGES, { ...HEADER, ...SHOWING })),
    ),
    sealed('proof', plain.proof, (x) => p.checkProof(publicKey, x, DISCLOSED, EXPECTED)),
    sealed('batched proof', plain.proof, (proof) => p.verifyProofs([{ ...item, proof }, item])[0]),
    sealed('commitment', blind.commitment, (x) => hex(b.sign(secretKey, x, MESSAGES, counted))),
    sealed('blinding', blind.proverBlind, (x) =>
      b.check(publicKey, blind.signature, MESSAGES, heldOf({ proverBlind: x })),
    ),
    sealed('blind proof', blind.proof, (x) => b.checkProof(publicKey, x, DISCLOSED, BLIND_EXPECTED)),
    sealed('commitment to secrets', v.commitment, (x) => n.sign(secretKey, x, MESSAGES, { ...counted, nymCount: 2 })),
    sealed("holder's secrets", v.proverNyms, (proverNyms) => finalized({ proverNyms })),
    sealed('entropy', v.entropy, (entropy) => finalized({ entropy })),
    sealed('final secrets', v.nymSecrets, (nymSecrets) => n.holder(...signed, { ...heldOf(v), nymSecrets })),
    sealed('proof of a pseudonym', v.proof, (x) => shown(x, v.pseudonym)),
    sealed('pseudonym', v.pseudonym, (x) => shown(v.proof, x)),
  ];
  return under(
    `bbs ${ciphersuite}`,
    targets.map((target) => ({ ...target, good: unhex(target.good) })),
  );
}

async function curveTargets(curve, engine) {
  const { G1, G2 } = await pairingGroups({ curve, ...engine });
  const scheme = await ps06({ curve, ...engine });
  const { identity, message, scope, [curve]: v } = json('../frozen/ps06.json');
  const verify = (key, signature) => scheme.verifier(key).verify(signature, message, { identity, scope });
  return under(curve, [
    ...Object.entries({ G1, G2 }).flatMap(([name, G]) =>
      ['compressed', 'uncompressed', 'evm', 'arkworks'].map((format) =>
        open(`${name} ${format}`, G.encode(G.mul(G.base, 7n), { format }), (x) =>
          hex(G.encode(G.add(G.decode(x, { format }), G.base))),
        ),
      ),
    ),
    sealed('ps06 signature', v.signature, (x) => verify(v.publicKey, x)),
    open('ps06 public key', v.publicKey, (x) => verify(x, v.signature)),
    open('ps06 master key', v.masterKey, (x) => scheme.extract(x, identity)),
    open('ps06 secret key', v.secretKey, (x) => scheme.signer(x).sign('m')),
    open('text', v.signature, (x) => toText(x.buffer ? x : fromText(x))),
    open('inspection', v.publicKey, inspect),
  ]);
}

async function voprfTargets(engine) {
  const voprf = await loadVoprf(engine);
  const fixture = await loadVoprf({ ...engine, unsafeRandom: seeded('voprf') });
  const input = new Uint8Array(98);
  const secretKey = voprf.deriveKey(input, input);
  const key = fixture.key(secretKey);
  const [item, other] = [0, 1].map(() => ({ input, ...fixture.blind(input) }));
  const good = { publicKey: key.publicKey, pending: [item], ...key.blindEvaluate([item.blinded]) };
  const batch = { pending: [item, other], ...key.blindEvaluate([item.blinded, other.blinded]) };
  const finalized = (change) => {
    const { publicKey, pending, evaluated, proof } = { ...good, ...change };
    return hex(voprf.finalize(publicKey, pending, evaluated, proof)[0]);
  };
  const targets = [
    open('secret key', secretKey, (x) => hex(voprf.evaluate(x, input))),
    open('blinded element', item.blinded, (x) => hex(voprf.key(secretKey).blindEvaluate([x]).proof)),
    open('blind', item.blind, (blind) => finalized({ pending: [{ ...item, blind }] })),
    sealed('public key', key.publicKey, (publicKey) => finalized({ publicKey })),
    sealed('evaluated element', good.evaluated[0], (x) => finalized({ evaluated: [x] })),
    sealed('element of a batch', batch.evaluated[1], (x) =>
      finalized({ ...batch, evaluated: [batch.evaluated[0], x] }),
    ),
    sealed('proof', good.proof, (proof) => finalized({ proof })),
  ];
  // Its callers make bytes of text.
  return under(
    'voprf p384',
    targets.map((target) => ({ ...target, use: (x) => target.use(x.buffer ? x : Buffer.from(x)) })),
  );
}

async function quotaTargets([name, v], engine) {
  const scheme = await ROWS.find((row) => row.name === name).factory({
    ...(name === 'cstt06' && { bits: 2048 }),
    ...engine,
  });
  const [signer, verifier] = [scheme.signer(v.memberKey), scheme.verifier(v.groupKey)];
  const rule = (store) => ({ scope: v.scope, limit: v.limit, store });
  const firstDrawAndSlot = Object.fromEntries(Object.entries(v.records).slice(0, 2));
  return under(`${name} quota`, [
    sealed('ticket', v.tickets.first, (x) => redeem(verifier, x, 'first', rule(memoryStore()))),
    ...records(firstDrawAndSlot, (store) => spend(signer, 'first', rule(store))),
  ]);
}

/** `engine` holds the factory options that select a backend. `suites` limits the group schemes' suites. */
export async function targetsOn(engine, suites): Promise<Target[]> {
  const groups = ROWS.flatMap((row) => Object.keys(row.suites).map((suite) => ({ row, suite })));
  const lists = await Promise.all([
    ...groups.filter(({ suite }) => suites.includes(suite)).map(({ row, suite }) => groupTargets(row, suite, engine)),
    ...CURVES.filter((curve) => suites.includes(curve)).map((curve) => membershipTargets(curve, engine)),
    ...frozen().map((sample) => blindTargets(sample, engine)),
    ...['min-pk', 'min-sig'].map((variant) => blsTargets(variant, engine)),
    ...json('../frozen/bbs.json').map((sample) => bbsTargets(sample, engine)),
    tpmDaaTargets(engine, { open, sealed, records }).then((targets) => under('tpm-daa bn-p256', targets)),
    ...CURVES.map((curve) => curveTargets(curve, engine)),
    voprfTargets(engine),
    ...json('../frozen/privacy-pass.json').map((sample) => privacyPassTargets(sample, engine)),
    ...Object.entries(json('../frozen/quota.json')).map((sample) => quotaTargets(sample, engine)),
  ]);
  return lists.flat();
}
