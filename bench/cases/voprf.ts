// The four steps of the VOPRF under Privacy Pass's token type 1, from bytes to bytes, against noble's. noble checks
// every result.
import { p384, p384_oprf } from '@noble/curves/nist.js';
import { EMPTY, equalBytes } from '../../src/core/bytes.js';
import { systemRandom } from '../../src/core/random.js';
import { type Blinding, loadVoprf, type Pending } from '../../src/schemes/privacy-pass/voprf.js';
import { type Case, type Contender, perBackend } from '../suite/case.js';

/** The length of a token's input. */
const INPUT_SIZE = 98;
const BATCH = 16;

/** One library, with the issuer's key at hand. */
interface Side {
  blind(input: Uint8Array): Record<keyof Blinding, Uint8Array>;
  issue(blinded: Uint8Array[]): Answer;
  finalize(pending: Pending[], answer: Answer): Uint8Array[];
  evaluate(input: Uint8Array): Uint8Array;
}

interface Answer {
  evaluated: Uint8Array[];
  proof: Uint8Array;
}

interface Fixture {
  noble: Side;
  pending: Pending[];
  answer: Answer;
  /** Whether these are the outputs of the inputs. */
  areRight(outputs: Uint8Array[]): boolean;
}

function nobleSide(secretKey: Uint8Array, publicKey: Uint8Array): Side {
  // noble has `evaluate`, but leaves it out of its types.
  const voprf = p384_oprf.voprf as typeof p384_oprf.voprf & {
    evaluate(key: Uint8Array, input: Uint8Array): Uint8Array;
  };
  return {
    blind: (input) => voprf.blind(input),
    issue: (blinded) => voprf.blindEvaluateBatch(secretKey, publicKey, blinded),
    finalize: (pending, { evaluated, proof }) =>
      voprf.finalizeBatch(
        pending.map((item, i) => ({ ...item, evaluated: evaluated[i] })),
        publicKey,
        proof,
      ),
    evaluate: (input) => voprf.evaluate(secretKey, input),
  };
}

const blindedOf = (pending: Pending[]): Uint8Array[] => pending.map(({ blinded }) => blinded);

type Step = (side: Side, fixture: Fixture) => Omit<Contender, 'name'>;

const voprfCase = (name: string, count: number, step: Step): Case => ({
  name: `voprf/${name}`,
  suite: 'p384',
  goals: [{ peer: 'noble', atLeast: 6 }],
  slow: count > 1,
  async prepare(backends) {
    const { secretKey, publicKey } = p384_oprf.voprf.deriveKeyPair(systemRandom(32), EMPTY);
    const noble = nobleSide(secretKey, publicKey);
    const inputs = Array.from({ length: count }, () => systemRandom(INPUT_SIZE));
    const pending = inputs.map((input) => ({ input, ...noble.blind(input) }));
    const expected = inputs.map(noble.evaluate);
    const areRight = (outputs: Uint8Array[]): boolean => expected.every((output, i) => equalBytes(output, outputs[i]));
    const fixture = { noble, pending, answer: noble.issue(blindedOf(pending)), areRight };
    const ours = await perBackend(backends, async (backend) => {
      const voprf = await loadVoprf({ backend });
      const key = voprf.key(secretKey);
      const side: Side = {
        blind: voprf.blind,
        issue: key.blindEvaluate,
        finalize: (items, { evaluated, proof }) => voprf.finalize(publicKey, items, evaluated, proof),
        evaluate: key.evaluate,
      };
      return { name: backend, units: count, ...step(side, fixture) };
    });
    return [...ours, { name: 'noble', units: count, ...step(noble, fixture) }];
  },
});

const timed = <Result>(run: () => Result, check: (result: Result) => boolean): Omit<Contender, 'name'> => ({
  run,
  check: check as Contender['check'],
});

const request: Step = ({ blind }, { pending: [earlier] }) => {
  const { Point } = p384;
  const { Fn } = Point;
  const hashed = Point.fromBytes(earlier.blinded).multiplyUnsafe(Fn.inv(Fn.fromBytes(earlier.blind)));
  return timed(
    () => blind(earlier.input),
    (made) => equalBytes(made.blinded, hashed.multiplyUnsafe(Fn.fromBytes(made.blind)).toBytes()),
  );
};

const issue: Step = (side, { noble, pending, areRight }) =>
  timed(
    () => side.issue(blindedOf(pending)),
    (answer) => areRight(noble.finalize(pending, answer)),
  );

const finalize: Step = (side, { pending, answer, areRight }) => timed(() => side.finalize(pending, answer), areRight);

const verify: Step = ({ evaluate }, { pending, areRight }) => timed(() => [evaluate(pending[0].input)], areRight);

export const VOPRF_CASES: Case[] = [
  ...Object.entries({ request, issue, finalize, verify }).map(([name, step]) => voprfCase(name, 1, step)),
  ...Object.entries({ issue, finalize }).map(([name, step]) => voprfCase(`${name}, batch of ${BATCH}`, BATCH, step)),
];
