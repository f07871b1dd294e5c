import { createSuite } from '../../../src/core/suite.js';
import { type Bytes, memoryStore, type Store } from '../../../src/entries/index.js';
import type { GroupKeys, GroupScheme, Openable, OpenerKeys } from '../../../src/group/api.js';
import { assemble } from '../../../src/group/assemble.js';
import type { AnyScheme } from '../../../src/group/scheme.js';
import type { Pairing, PairingCurveName } from '../../../src/math/groups.js';
import { type PairingKit, pairingKit } from '../../../src/math/kit.js';
import { loadPairing } from '../../../src/math/load-pairing.js';
import { bbs04Scheme } from '../../../src/schemes/bbs04.js';
import { bs04Scheme } from '../../../src/schemes/bs04.js';
import { ecdaaScheme } from '../../../src/schemes/ecdaa.js';
import { hdmr18Scheme } from '../../../src/schemes/hdmr18.js';
import { hlccnScheme } from '../../../src/schemes/hlccn.js';
import type { Strategy } from '../../../src/schemes/parts/pairing-commitment.js';
import { ps16Scheme } from '../../../src/schemes/ps16.js';
import { xsgsScheme } from '../../../src/schemes/xsgs.js';
import type { Backend } from '../../suite/case.js';

export const MESSAGE = '4.216 kW';
export const CURVES: PairingCurveName[] = ['bls12-381', 'bn254'];

const SCHEMES = {
  hdmr18: hdmr18Scheme,
  xsgs: xsgsScheme,
  ecdaa: ecdaaScheme,
  bbs04: bbs04Scheme,
  hlccn: hlccnScheme,
  ps16: ps16Scheme,
  bs04: bs04Scheme,
};

export type Name = keyof typeof SCHEMES;
/** The schemes that share their cases. hdmr18 has goals of its own. */
export const NAMES = (Object.keys(SCHEMES) as Name[]).filter((name) => name !== 'hdmr18');
export type Api = GroupScheme<GroupKeys & OpenerKeys> & Openable;

/** A group without members, its scheme's equations and its arithmetic. */
export interface Fixture extends GroupKeys, OpenerKeys {
  kit: PairingKit;
  equations: AnyScheme;
  scheme: Api;
  store: Store;
  join(name: string): Promise<Bytes>;
}

/** A scheme that remembers no group key yet. */
export const apiOf = (equations: AnyScheme): Api => assemble(equations);

export async function fixtureOn(pairing: Pairing, name: Name, strategy?: Strategy): Promise<Fixture> {
  const kit = pairingKit(pairing, createSuite(name, pairing.curve, {}));
  const equations = SCHEMES[name](kit, strategy) as unknown as AnyScheme;
  const [scheme, store] = [apiOf(equations), memoryStore()];
  const keys = await scheme.setup({ store });
  const issuer = scheme.issuer(keys.issuerKey, { store });
  async function join(member: string): Promise<Bytes> {
    const { request, pending } = await scheme.requestJoin(keys.groupKey, await issuer.invite(member));
    return scheme.finishJoin(pending, await issuer.issue(request));
  }
  return { ...keys, kit, equations, scheme, store, join };
}

export const fixtureOf = async (name: Name, curve: PairingCurveName, backend: Backend): Promise<Fixture> =>
  fixtureOn(await loadPairing({ curve, backend }), name);
