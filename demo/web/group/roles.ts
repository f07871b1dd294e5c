// Opens a group's scheme and books for one action.
import { type Encoded, type Signer, toText, type Verifier } from 'veilsig';
import { storeOf } from '../engine/books.js';
import { recorder } from '../engine/steps.js';
import * as calls from './calls.js';
import source from './calls.ts?raw';
import type { Choice, Group, Member } from './model.js';
import { SCHEMES, type SchemeName } from './schemes.js';

/** A scheme is downloaded when it is first picked. */
const FACTORIES: Record<SchemeName, () => Promise<(options: object) => Promise<unknown>>> = {
  hdmr18: async () => (await import('veilsig/hdmr18')).hdmr18,
  xsgs: async () => (await import('veilsig/xsgs')).xsgs,
  ecdaa: async () => (await import('veilsig/ecdaa')).ecdaa,
  ps16: async () => (await import('veilsig/ps16')).ps16,
  bbs04: async () => (await import('veilsig/bbs04')).bbs04,
  hlccn: async () => (await import('veilsig/hlccn')).hlccn,
  bs04: async () => (await import('veilsig/bs04')).bs04,
  cg04: async () => (await import('veilsig/cg04')).cg04,
  imsty06: async () => (await import('veilsig/imsty06')).imsty06,
  acjt: async () => (await import('veilsig/acjt')).acjt,
  cstt06: async () => (await import('veilsig/cstt06')).cstt06,
};

// An application keeps its signers and verifiers too: they hold decoded keys and tables.
const signers = new Map<string, Signer>();
const verifiers = new Map<string, Verifier>();

export const record = () => recorder(calls, source);

export async function schemeOf({ scheme, suite }: Choice): Promise<calls.Scheme> {
  const create = await FACTORIES[scheme]();
  return (await create(SCHEMES[scheme].family === 'rsa' ? { bits: Number(suite) } : { curve: suite })) as calls.Scheme;
}

export async function rolesOf(group: Group) {
  const scheme = await schemeOf(group);
  const store = await storeOf(group.books);
  const { steps, step } = record();

  async function signer({ name, memberKey }: Member): Promise<Signer> {
    const id = toText(memberKey);
    const loaded = signers.get(id) ?? (await step(`Load ${name}’s key`, 'loadSigner', scheme, memberKey)).signer;
    signers.set(id, loaded);
    return loaded;
  }

  async function verifier(groupKey: Encoded = group.keys.groupKey): Promise<Verifier> {
    const id = `${group.scheme} ${group.suite} ${groupKey instanceof Uint8Array ? toText(groupKey) : groupKey}`;
    const loaded = verifiers.get(id) ?? (await step('Load the group key', 'loadVerifier', scheme, groupKey)).verifier;
    verifiers.set(id, loaded);
    return loaded;
  }

  return { scheme, store, steps, step, signer, verifier, issuer: () => scheme.issuer(group.keys.issuerKey, { store }) };
}
