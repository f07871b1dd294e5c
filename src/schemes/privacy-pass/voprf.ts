// The verifiable oblivious PRF of RFC 9497, in the suite P384-SHA384: the mathematics of Privacy Pass's token type 1.
//
//   Client   C = r·Hg(input)                  Issuer   D = k·C, and a proof that K = k·G has the same k
//   Client   out(input, (1/r)·D)              Origin   out(input, k·Hg(input))
//
// On the wasm backend k, t, r and Hg(input) meet only constant-time routines.
import { type Bytes, bigEndian, concat, join, utf8 } from '../../core/bytes.js';
import { expectLength } from '../../core/codec.js';
import { fail, naming } from '../../core/errors.js';
import type { Engine, Options } from '../../core/options.js';
import { type Random, randomSource } from '../../core/random.js';
import { recent } from '../../core/recent.js';
import { recycling } from '../../core/scratch.js';
import { sha384 } from '../../hash/sha384.js';
import type { G1Point, Multiplier, PlainCurve, Scalar } from '../../math/curves/groups.js';
import { loadP384 } from '../../math/curves/load-p384.js';
import { drawScalars } from '../../proofs/curve-setting.js';

export const POINT_SIZE = 49;
export const SCALAR_SIZE = 48;
export const PROOF_SIZE = 96;
export const OUTPUT_SIZE = 48;

/** The transcripts hold lengths, and places in a batch, in two bytes. */
const MOST = 0xffff;

export interface Blinding {
  /** r, which is secret. */
  readonly blind: Bytes;
  /** C, for the issuer. */
  readonly blinded: Bytes;
}

/** An input with its `Blinding`. */
export interface Pending {
  readonly input: Uint8Array;
  readonly blind: Uint8Array;
  readonly blinded: Uint8Array;
}

export interface Evaluation {
  readonly evaluated: Bytes[];
  /** One for the whole batch. */
  readonly proof: Bytes;
}

export interface VoprfKey {
  readonly publicKey: Bytes;
  blindEvaluate(blinded: readonly Uint8Array[]): Evaluation;
  evaluate(input: Uint8Array): Bytes;
}

export interface Voprf extends Engine {
  /** The secret key of a secret seed. */
  deriveKey(seed: Uint8Array, info: Uint8Array): Bytes;
  publicKey(secretKey: Uint8Array): Bytes;
  /** Throws `malformed` unless it is a point. */
  checkPublicKey(publicKey: Uint8Array): void;
  /** Decodes a secret key once. */
  key(secretKey: Uint8Array): VoprfKey;
  blind(input: Uint8Array): Blinding;
  /** The outputs of a batch. Throws `invalid-proof` unless the key's owner evaluated just these elements, in this order. */
  finalize(
    publicKey: Uint8Array,
    pending: readonly Pending[],
    evaluated: readonly Uint8Array[],
    proof: Uint8Array,
  ): Bytes[];
  /** The output that `finalize` gives for this input. */
  evaluate(secretKey: Uint8Array, input: Uint8Array): Bytes;
}

/** The C or the D of a batch. */
interface Elements {
  /** k times element i. */
  times(i: number, k: Scalar): G1Point;
  /** Multiplies Σ wᵢ·Pᵢ, for public weights. */
  composite(w: readonly Scalar[]): Multiplier;
}

/** What the transcripts need of a public key. */
interface Transcribed {
  readonly key: Uint8Array;
  readonly seed: Bytes;
}

const lp = (bytes: Uint8Array): Bytes => concat(bigEndian(bytes.length, 2), bytes);

function expectShort({ length }: Uint8Array, what: string): void {
  if (length > MOST) fail('too-large', `the ${what} has ${length} bytes, and the limit is ${MOST}`);
}

function expectBatch(count: number): void {
  if (count === 0) fail('malformed', 'the batch is empty');
  if (count > MOST) fail('too-large', `the batch has ${count} elements, and the limit is ${MOST}`);
}

function voprfOn(curve: PlainCurve, random: Random): Voprf {
  const { Fr, G1, multiplier, spec, backend, kernel } = curve;
  const wiped = <T>(work: () => T): T => curve.scoped(() => recycling(work));
  const tag = (purpose: string): Bytes => utf8(`${purpose}OPRFV1-\x01-P384-SHA384`);
  const [COMPOSITE, CHALLENGE, FINALIZE] = ['Composite', 'Challenge', 'Finalize'].map(utf8);

  function hashTo<T>(purpose: string, size: number, map: (uniform: Uint8Array) => T): (...parts: Uint8Array[]) => T {
    const expander = new spec.Expander(tag(purpose), size);
    return (...parts) => {
      const message = join(parts);
      const uniform = expander.expand(message);
      const value = map(uniform);
      message.fill(0);
      uniform.fill(0);
      return value;
    };
  }

  const Hg = hashTo('HashToGroup-', G1.uniformSize, G1.fromUniform);
  const Hs = hashTo('HashToScalar-', spec.L.scalar, Fr.reduce);
  const Hk = hashTo('DeriveKeyPair', spec.L.scalar, Fr.reduce);
  const out = (input: Uint8Array, N: Uint8Array): Bytes => sha384(concat(lp(input), lp(N), FINALIZE));
  const nonce = (): Scalar => drawScalars(Fr, random, 1, spec.L.scalar)[0];
  const timesG = multiplier(G1.base);

  /** Encodes with one inversion, into `temporary` bytes. Only a proof that was made to do so reaches the identity. */
  function pt(points: readonly G1Point[]): Bytes[] {
    const encoded = G1.encodeAll(points);
    if (encoded.some(([prefix]) => prefix === 0)) fail('invalid-proof', 'the proof leads to the identity');
    return encoded;
  }

  function secretOf(bytes: Uint8Array, what: string): Scalar {
    const k = naming(what, () => Fr.decode(bytes));
    return Fr.isZero(k) ? fail('malformed', `the ${what} is zero`) : k;
  }

  function elementsOf(encoded: readonly Uint8Array[], what: string): Elements {
    const points = naming(what, () => encoded.map((bytes) => G1.decode(bytes)));
    if (points.length > 1) {
      return {
        times: (i, k) => G1.mul(points[i], k),
        composite: (w) => multiplier(G1.msmVartime(points.map((P, i) => [P, w[i]]))),
      };
    }
    // Every product of a batch of one is a multiple of its element, so they all share their doublings.
    const times = multiplier(points[0]);
    return {
      times: (_, k) => times(k),
      composite: (w) => (k) => times(Fr.mul(w[0], k)),
    };
  }

  const transcribed = (key: Uint8Array): Transcribed => ({ key, seed: sha384(concat(lp(key), lp(tag('Seed-')))) });

  const weights = ({ seed }: Transcribed, C: readonly Uint8Array[], D: readonly Uint8Array[]): Scalar[] =>
    C.map((_, i) => Hs(lp(seed), bigEndian(i, 2), lp(C[i]), lp(D[i]), COMPOSITE));

  const challenge = ({ key }: Transcribed, M: G1Point, N: G1Point, T: G1Point, U: G1Point): Scalar =>
    Hs(lp(key), ...pt([M, N, T, U]).map(lp), CHALLENGE);

  const recentKey = recent((key) => ({
    timesK: multiplier(naming('public key', () => G1.decode(key))),
    ...transcribed(key),
  }));
  const issuerOf = (publicKey: Uint8Array): ReturnType<typeof recentKey> => recentKey(new Uint8Array(publicKey));

  /** M = Σ wᵢ·Cᵢ, N = k·M, c = ch(t·G, t·M), s = t − c·k. */
  function blindEvaluate(k: Scalar, K: Transcribed, blinded: readonly Uint8Array[]): Evaluation {
    expectBatch(blinded.length);
    const C = elementsOf(blinded, 'blinded element');
    const evaluated = pt(blinded.map((_, i) => C.times(i, k))).map((D) => D.slice());
    const timesM = C.composite(weights(K, blinded, evaluated));
    const t = nonce();
    const c = challenge(K, timesM(Fr.one), timesM(k), timesG(t), timesM(t));
    return { evaluated, proof: concat(Fr.encode(c), Fr.encode(Fr.respond(t, Fr.neg(c), k))) };
  }

  /** M = Σ wᵢ·Cᵢ, N = Σ wᵢ·Dᵢ, and c must be ch(s·G + c·K, s·M + c·N). */
  const finalize: Voprf['finalize'] = (publicKey, pending, evaluated, proof) => {
    expectBatch(pending.length);
    if (evaluated.length !== pending.length) {
      fail('malformed', `${evaluated.length} evaluated elements came for ${pending.length} blinded ones`);
    }
    for (const { input } of pending) expectShort(input, 'input');
    expectLength(proof, PROOF_SIZE, 'a proof');
    const [c, s] = naming('proof', () => [0, SCALAR_SIZE].map((at) => Fr.decode(proof.subarray(at, at + SCALAR_SIZE))));
    const r = pending.map(({ blind }) => secretOf(blind, 'blind'));
    const K = issuerOf(publicKey);
    const blinded = pending.map((item) => item.blinded);
    const [C, D] = [elementsOf(blinded, 'blinded element'), elementsOf(evaluated, 'evaluated element')];
    const w = weights(K, blinded, evaluated);
    const [timesM, timesN] = [C.composite(w), D.composite(w)];
    const [T, U] = [G1.add(timesG(s), K.timesK(c)), G1.add(timesM(s), timesN(c))];
    if (!Fr.equals(c, challenge(K, timesM(Fr.one), timesN(Fr.one), T, U))) {
      fail('invalid-proof', 'the proof does not verify: the response is for another request or another key');
    }
    return pt(r.map((blind, i) => D.times(i, Fr.inv(blind)))).map((N, i) => out(pending[i].input, N));
  };

  /** pt(k·Hg(input)), for the key or for a blind. */
  function hashedTimes(k: Scalar, input: Uint8Array): Bytes {
    expectShort(input, 'input');
    return pt([G1.mul(Hg(input), k)])[0];
  }

  const evaluate = (k: Scalar, input: Uint8Array): Bytes => out(input, hashedTimes(k, input));

  function key(secretKey: Uint8Array): VoprfKey {
    const k = secretOf(secretKey, 'secret key');
    const K = transcribed(wiped(() => G1.encode(timesG(k))));
    return {
      publicKey: new Uint8Array(K.key),
      blindEvaluate: (blinded) => wiped(() => blindEvaluate(k, K, blinded)),
      evaluate: (input) => wiped(() => evaluate(k, input)),
    };
  }

  function deriveKey(seed: Uint8Array, info: Uint8Array): Bytes {
    expectShort(info, 'info');
    for (let j = 0; j < 256; j++) {
      const k = Hk(seed, lp(info), Uint8Array.of(j));
      if (!Fr.isZero(k)) return Fr.encode(k);
    }
    return fail('invalid-argument', 'this seed gives no key');
  }

  return {
    backend,
    kernel,
    deriveKey: (seed, info) => wiped(() => deriveKey(seed, info)),
    publicKey: (secretKey) => wiped(() => G1.encode(timesG(secretOf(secretKey, 'secret key')))),
    checkPublicKey: (publicKey) => void issuerOf(publicKey),
    key,
    blind: (input) =>
      wiped(() => {
        const r = nonce();
        return { blinded: hashedTimes(r, input).slice(), blind: Fr.encode(r) };
      }),
    finalize: (...given) => wiped(() => finalize(...given)),
    evaluate: (secretKey, input) => wiped(() => evaluate(secretOf(secretKey, 'secret key'), input)),
  };
}

export async function loadVoprf(options: Options): Promise<Voprf> {
  const random = randomSource(options.unsafeRandom);
  return voprfOn(await loadP384(options), random);
}
