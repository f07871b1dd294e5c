// The one interface between schemes and arithmetic. Both backends implement it, with the same bytes and verdicts.
//
// Values are opaque and immutable. Methods take secrets unless their name says `Vartime`; on the wasm backend they
// then run in constant time.
import type { Bytes } from '../../core/bytes.js';
import type { Sized } from '../../core/codec.js';
import type { Engine } from '../../core/options.js';
import type { ExpanderForm } from '../../hash/expander.js';
import type { PointFormat } from './encoding.js';

declare const brand: unique symbol;

/** An integer modulo the group order q. */
export type Scalar = { readonly [brand]: 'scalar' };
/** A point of G1, or of a curve that has no pairing. */
export type G1Point = { readonly [brand]: 'G1' };
export type G2Point = { readonly [brand]: 'G2' };
export type GtElement = { readonly [brand]: 'GT' };

/** k·P in a sum, or g^k in a product. */
export type Term<E> = readonly [base: E, scalar: Scalar];
export type Pair = readonly [G1Point, G2Point];

/** @inline */
export type PairingCurveName = 'bls12-381' | 'bn254';

/** What both backends, and the schemes, know of a curve. Each curve states it in its `load-` file. */
export interface CurveSpec<Name extends string = string> {
  readonly name: Name;
  /** What refusals call a point of G1. */
  readonly group: string;
  /** Bytes of an element of Fp, and of a scalar. */
  readonly fieldSize: number;
  readonly scalarSize: number;
  /** RFC 9380's L: the uniform bytes that are reduced to one element of Fp, and to one scalar, with negligible bias. */
  readonly L: { readonly field: number; readonly scalar: number };
  /** The `expand_message` of its hashes, where a standard names no other. */
  readonly Expander: ExpanderForm;
  readonly format: PointFormat;
  /** If the curve over Fp has points outside G1, a multiplier that takes them all into it: RFC 9380's h_eff. */
  readonly cofactor?: bigint;
}

export type PairingSpec = CurveSpec<PairingCurveName>;

/** `decode` refuses a value of q or more. */
export interface ScalarField extends Sized<Scalar> {
  readonly zero: Scalar;
  readonly one: Scalar;
  add(a: Scalar, b: Scalar): Scalar;
  sub(a: Scalar, b: Scalar): Scalar;
  neg(a: Scalar): Scalar;
  mul(a: Scalar, b: Scalar): Scalar;
  /** k + c·x: the response of a Schnorr proof. */
  respond(k: Scalar, c: Scalar, x: Scalar): Scalar;
  /** 1/a, and 0 for 0. */
  inv(a: Scalar): Scalar;
  equals(a: Scalar, b: Scalar): boolean;
  isZero(a: Scalar): boolean;
  /** A big-endian integer of at most 4,096 bytes, modulo q. */
  reduce(bytes: Uint8Array): Scalar;
  /** The encodings, joined, in a `temporary`. */
  encodeAll(scalars: readonly Scalar[]): Bytes;
  /** The same value, good beyond the current `scoped` call. */
  keep(a: Scalar): Scalar;
}

/** What the curve groups and GT have in common. `decode` checks the subgroup and refuses the identity. */
export interface Group<E> extends Sized<E> {
  equals(a: E, b: E): boolean;
  /** The same value, good beyond the current `scoped` call. */
  keep(a: E): E;
  /** Like `keep`, for a base that will be multiplied often: after a few uses it gets a table of its multiples. */
  fixed(a: E): E;
}

/**
 * Looks through scalars, packed in their encodings, and returns the index of the first that fits, or −1.
 * Every scalar must be below q.
 */
export type Search = (scalars: Uint8Array) => number;

export interface CurveGroup<P> extends Group<P> {
  /** The standard generator, already `fixed`, and in G2 `prepared`. */
  readonly base: P;
  readonly zero: P;
  add(a: P, b: P): P;
  sub(a: P, b: P): P;
  neg(a: P): P;
  isZero(a: P): boolean;
  mul(a: P, k: Scalar): P;
  /** Each kᵢ·Pᵢ. If all bases are `fixed`, that is faster than one by one. Keep terms of one base together. */
  mulEach(terms: readonly Term<P>[]): P[];
  /** Σ kᵢ·Pᵢ with shared doublings. */
  msm(terms: readonly Term<P>[]): P;
  /** Σ kᵢ·Pᵢ for public points and scalars, of any number. Short scalars cost less. */
  msmVartime(terms: readonly Term<P>[]): P;
  /**
   * `encode` for several points at the cost of one inversion, each in a `temporary`. The identity has an encoding, in
   * SEC 1's format all zeros.
   */
  encodeAll(points: readonly P[]): Bytes[];
  /** `decode` that also takes the identity. */
  decodeOrZero(bytes: Uint8Array): P;
  /** `decode` without the check of the subgroup. It is for decode-many.ts, which makes up for that. */
  decodeUnchecked?(bytes: Uint8Array): P;
  /** x ‖ y big-endian, each c1 ‖ c0 in G2. All zeros for the identity. */
  toCoordinates(a: P): Bytes;
  /** The inverse of `toCoordinates`, checked as `decodeOrZero` is. */
  fromCoordinates(bytes: Uint8Array): P;
  /** How many uniform bytes `hash_to_curve` takes. */
  readonly uniformSize: number;
  /** RFC 9380 after `expand_message`: `hash_to_curve` on `uniformSize` bytes, `encode_to_curve` on half as many. */
  fromUniform(bytes: Uint8Array): P;
}

export interface SearchableGroup<P> extends CurveGroup<P> {
  /** Prepares to look for a k with k·base = target among about `count` candidates. Neither point is the identity. */
  searchVartime(base: P, target: P, count: number): Search;
}

export interface TargetGroup extends Group<GtElement> {
  readonly one: GtElement;
  mul(a: GtElement, b: GtElement): GtElement;
  inv(a: GtElement): GtElement;
  isOne(a: GtElement): boolean;
  pow(a: GtElement, k: Scalar): GtElement;
  /** Π aᵢ^kᵢ with shared squarings. */
  powers(terms: readonly Term<GtElement>[]): GtElement;
}

export interface Curve extends Engine {
  readonly curve: string;
  readonly spec: CurveSpec;
  readonly order: bigint;
  readonly Fr: ScalarField;
  readonly G1: SearchableGroup<G1Point>;
  /**
   * Runs synchronous work whose values are all temporary. On the wasm backend they stay inside the kernel, make no
   * garbage, and are wiped when the outermost call returns; using one later throws. Return bytes, or `keep` what
   * must last. Outside `scoped`, every value lasts.
   */
  scoped<T>(work: () => T): T;
}

/** k times one base. */
export type Multiplier = (k: Scalar) => G1Point;

/** A curve without a pairing. */
export interface PlainCurve extends Curve {
  /**
   * For a base that is multiplied twice or more: the first call does most doublings for all. It lasts like `keep`, and
   * repays sooner than `fixed`.
   */
  multiplier(base: G1Point): Multiplier;
}

export interface Pairing<Name extends string = PairingCurveName> extends Curve {
  readonly curve: Name;
  readonly G2: CurveGroup<G2Point>;
  readonly GT: TargetGroup;
  /** Π e(Pᵢ, Qᵢ) with shared squarings and one final exponentiation. A pair that holds the identity gives 1. */
  pair(pairs: readonly Pair[]): GtElement;
  /** Like `keep`, for a point that will be paired often: its lines are computed once. Combines with `fixed`. */
  prepared(Q: G2Point): G2Point;
  /**
   * `G2.decodeOrZero` for a public point that is paired next, in the same `scoped` call. The check of the subgroup and the
   * pairing then share their work.
   */
  decodeToPair?(bytes: Uint8Array): G2Point;
}
