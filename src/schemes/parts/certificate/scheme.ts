import { fixed, rest, struct } from '../../../core/codec.js';
import type { Claim, Scheme } from '../../../group/scheme.js';
import type { G1Point, Scalar } from '../../../math/groups.js';
import type { PairingKit } from '../../../math/kit.js';
import { repeated } from '../repeated.js';
import { type Equation, prove, proves, type Statement } from '../schnorr.js';
import { type Group, groupKeys, type Key, type Shape } from './group.js';
import { membership } from './join.js';
import { credentialUpdate } from './update.js';

/** How the opener gets the certificate out of a signature. */
export interface Decryption<Name extends string, Sig> {
  /** How many scalars the opener's secret has. */
  readonly secrets: number;
  /** How many of them, from the first on, decrypt the certificate. */
  readonly proven: number;
  certificate(signature: Sig, secrets: Scalar[]): G1Point;
  /** What those scalars satisfy if the certificate is A. */
  equations(group: Group<Name>, signature: Sig, A: G1Point): Equation<G1Point>[];
  /** The signer's `Shape.index`. */
  index(group: Group<Name>, signature: Sig, secrets: Scalar[]): Uint8Array;
}

type Shared<Name extends string, Sig> = Omit<Scheme<Group<Name>, Key, Sig>, 'signer' | 'verifier' | 'ownOpenerKey'>;

/** All of a scheme with encrypted certificates but its opener's key, signing and verifying. */
export function certificateScheme<Name extends string, Sig>(
  kit: PairingKit,
  shape: Shape<Name>,
  decryption: Decryption<Name, Sig>,
): Shared<Name, Sig> {
  const { Fr, G1 } = kit;
  const { holder, ...members } = membership(kit, shape);
  const secretLayout = repeated(Fr, decryption.secrets);
  const proofLayout = struct({ A: G1, proof: fixed((1 + decryption.proven) * Fr.size), entry: rest });

  const decrypts = (group: Group<Name>, signature: Sig, A: G1Point, claim: Claim): Statement<G1Point> => ({
    group: G1,
    label: 'open',
    context: [group.gid, claim.signature, claim.sc, claim.mh, claim.name, G1.encode(A)],
    equations: decryption.equations(group, signature, A),
  });

  return {
    kit,
    ...groupKeys(kit, shape),
    ...members,
    revocation: { methods: () => ['update'], leaked: 'update', update: credentialUpdate(kit, shape) },

    opening: {
      index: (openerSecret, group, signature) => decryption.index(group, signature, secretLayout.decode(openerSecret)),

      prove(openerSecret, group, signature, entry, claim) {
        const secrets = secretLayout.decode(openerSecret);
        const A = decryption.certificate(signature, secrets);
        const proof = prove(kit, decrypts(group, signature, A, claim), secrets.slice(0, decryption.proven));
        return proofLayout.encode({ A, proof, entry });
      },

      judge(group, signature, fields, claim) {
        const { A, proof, entry } = proofLayout.decode(fields);
        return proves(kit, decrypts(group, signature, A, claim), proof)
          ? holder(group, A, entry, claim.name)
          : undefined;
      },
    },
  };
}
