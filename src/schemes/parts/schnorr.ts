// Schnorr proofs of linear relations, for keys, joins and openings. A proof is the challenge, then one response for each
// secret.
import type { Bytes } from '../../core/bytes.js';
import type { CurveGroup, Scalar, Term } from '../../math/groups.js';
import type { PairingKit } from '../../math/kit.js';
import { repeated } from './repeated.js';

/** image = Σ secretᵢ·baseᵢ. A secret that does not occur has no base. */
export type Equation<P> = readonly [image: P, bases: readonly (P | undefined)[]];

export interface Statement<P> {
  readonly group: CurveGroup<P>;
  readonly label: string;
  /** What the challenge hashes before the commitments. It must fix every base and image. */
  readonly context: readonly Uint8Array[];
  /** Each has a place for every secret. */
  readonly equations: readonly Equation<P>[];
}

const termsOf = <P>(bases: readonly (P | undefined)[], scalars: Scalar[]): Term<P>[] =>
  bases.flatMap((base, i): Term<P>[] => (base === undefined ? [] : [[base, scalars[i]]]));

/** The encoded challenge c, then kᵢ + c·secretᵢ for each secret. */
export const responses = ({ Fr }: PairingKit, c: Scalar, k: Scalar[], secrets: readonly Scalar[]): Bytes =>
  Fr.encodeAll([c].concat(secrets.map((secret, i) => Fr.respond(k[i], c, secret))));

export function prove<P>(kit: PairingKit, statement: Statement<P>, secrets: readonly Scalar[]): Bytes {
  const { group, label, context, equations } = statement;
  const k = kit.scalars(secrets.length);
  const commitments = equations.map(([, bases]) => group.msm(termsOf(bases, k)));
  const c = kit.Hs(label, ...context, ...group.encodeAll(commitments));
  return responses(kit, c, k, secrets);
}

export function proves<P>({ Fr, Hs }: PairingKit, statement: Statement<P>, proof: Uint8Array): boolean {
  const { group, label, context, equations } = statement;
  const [c, ...s] = repeated(Fr, 1 + equations[0][1].length).decode(proof);
  const commitments = equations.map(([image, bases]) => group.msmVartime([...termsOf(bases, s), [image, Fr.neg(c)]]));
  return Fr.equals(c, Hs(label, ...context, ...group.encodeAll(commitments)));
}
