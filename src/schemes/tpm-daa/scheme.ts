// ECDAA with the member's key in a TPM 2.0, byte for byte as in xaptum/ecdaa 1.0.0. The scheme is that of ecdaa, as revised
// by Camenisch, Drijvers and Lehmann, "Universally Composable Direct Anonymous Attestation" (2016).
import { toHex } from '../../core/bytes.js';
import { expectNoOptions, optionsOf } from '../../core/known.js';
import { ENGINE_OPTIONS, type Options } from '../../core/options.js';
import { GroupProtocol } from '../../protocols/group/protocol.js';
import type { TpmDaa } from './api.js';
import { issuerOf, setup } from './issuer/issuer.js';
import { issuersHalf } from './issuer/scheme.js';
import { exportKey, finishJoin, importKey, prepareJoin, requestJoin, updateKey } from './member.js';
import { readHeld } from './member-key.js';
import { createSigner, createTpmSigner } from './signer.js';
import { loadTools, type Tools } from './tools.js';
import { createVerifier } from './verifier.js';

/**
 * Direct anonymous attestation for members whose key is in a TPM 2.0, or in software. Nobody can open a signature. Under
 * a scope each member has one tag, and without one signatures are unlinkable. The TPM's curve, BN P-256, gives about 100
 * bits of security, so without TPMs take `veilsig/ecdaa`.
 */
export async function tpmDaa(options?: Options): Promise<TpmDaa> {
  const { backend, modules, unsafeRandom } = optionsOf(options, ENGINE_OPTIONS);
  const tools = await loadTools({ backend, modules, unsafeRandom });
  const { setting, keys } = tools;
  const protocol = new GroupProtocol(issuersHalf(tools));

  /** The tools, for a call that takes no options. */
  function plain(extra: unknown): Tools {
    expectNoOptions(extra);
    return tools;
  }

  return {
    name: setting.wire.scheme,
    suite: setting.wire.suite,
    backend: setting.backend,
    kernel: setting.kernel,
    setup: (given) => setup(tools, given),
    issuer: (issuerKey, given) => issuerOf(tools, protocol, issuerKey, given),
    prepareJoin: (groupKey, given) => prepareJoin(tools, groupKey, given),
    requestJoin: (groupKey, invitation, given) => requestJoin(tools, groupKey, invitation, given),
    finishJoin: async (pending, response, given) => finishJoin(tools, pending, response, given),
    async updateKey(memberKey, groupKey, refresh, extra?: unknown) {
      if (Object.prototype.toString.call(refresh) === '[object Object]') expectNoOptions(refresh);
      return updateKey(plain(extra), memberKey, groupKey, refresh);
    },
    importKey: (groupKey, secretKey, credential, extra?: unknown) =>
      importKey(plain(extra), groupKey, secretKey, credential),
    exportKey: (memberKey, extra?: unknown) => exportKey(plain(extra), memberKey),
    identity(memberKey, extra?: unknown) {
      const { bare, Q } = readHeld(plain(extra).setting, 'member-key', memberKey);
      return toHex(protocol.identity(keys.groupOf(bare), Q));
    },
    signer: (memberKey, extra?: unknown) => createSigner(plain(extra), memberKey),
    tpmSigner: (memberKey, given) => createTpmSigner(tools, memberKey, given),
    verifier: (groupKey, local) => createVerifier(tools, groupKey, local),
  };
}
