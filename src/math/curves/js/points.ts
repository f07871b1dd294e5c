import { mulAddUnsafe, normalizeZ, pippenger } from '@noble/curves/abstract/curve.js';
import type { IField } from '@noble/curves/abstract/modular.js';
import type { WeierstrassPoint, WeierstrassPointCons } from '@noble/curves/abstract/weierstrass.js';
import { fromBigInt, toBigInt } from '../../../core/bigint.js';
import { type Bytes, concat, join, split } from '../../../core/bytes.js';
import { expectLength } from '../../../core/codec.js';
import { allZero, compress, Fault, IDENTITY, refuse, type Sign, uncompress } from '../encoding.js';
import type { CurveSpec, Scalar, SearchableGroup, Term } from '../groups.js';
import { tableSearchVartime } from '../search.js';
import { integer } from './scalars.js';

const USES_BEFORE_TABLE = 8;
const TABLE_WIDTH = 6;
const PIPPENGER_FROM = 64;
const SEARCH_WIDEST = 11;

/** One of noble's curves over Fp or Fp2, and what noble lacks or does otherwise. */
export interface JsGroup<F> {
  name: string;
  Point: WeierstrassPointCons<F>;
  /** The characteristic p. */
  modulus: bigint;
  /** The coefficients of a field element, lowest first, and the inverse of that. */
  coefficients(a: F): bigint[];
  element(coefficients: bigint[]): F;
  /** RFC 9380's `map_to_curve`, then `clear_cofactor`, which commutes with the addition between them. */
  map(u: F): WeierstrassPoint<F>;
}

export function squareRoot<F>(field: IField<F>, a: F): F | undefined {
  try {
    return field.sqrt(a);
  } catch {
    return undefined;
  }
}

export function jsPoints<F, P>({ format, fieldSize, scalarSize, L }: CurveSpec, given: JsGroup<F>): SearchableGroup<P> {
  type Point = WeierstrassPoint<F>;
  const { Point, modulus, coefficients, element, map } = given;
  const field = Point.Fp;
  const { a: A, b: B } = Point.CURVE();
  const degree = coefficients(field.ZERO).length;
  const xSize = degree * fieldSize;
  const size = format.prefix + xSize;
  const what = `a ${given.name} point`;
  /** How often each `fixed` point has been multiplied. */
  const uses = new WeakMap<Point, number>();

  const rightSide = (x: F): F => field.add(field.mul(field.add(field.sqr(x), A), x), B);

  /** Parity is that of the lowest coefficient that is not zero, and size that of the highest. */
  function signOf(y: F): Sign {
    const c = coefficients(y)[format.prefix ? 'find' : 'findLast'](Boolean) ?? 0n;
    return (format.prefix ? c % 2n === 1n : 2n * c > modulus) ? 1 : 0;
  }

  function writeField(a: F): Bytes {
    const highestFirst = coefficients(a).reverse();
    return join(highestFirst.map((c) => fromBigInt(c, fieldSize)));
  }

  function readField(bytes: Uint8Array): F {
    const read = split(bytes, fieldSize).map(toBigInt).reverse();
    return read.every((c) => c < modulus) ? element(read) : refuse(Fault.notCanonical, what);
  }

  function inSubgroup(x: F, y: F): Point {
    const point = new Point(x, y, field.ONE);
    return point.isTorsionFree() ? point : refuse(Fault.outsideSubgroup, what);
  }

  function encode(point: Point): Bytes {
    if (point.is0()) return compress(format, new Uint8Array(size), new Uint8Array(xSize), 0, IDENTITY);
    const { x, y } = point.toAffine();
    return compress(format, new Uint8Array(size), writeField(x), 0, signOf(y));
  }

  function read(bytes: Uint8Array, pointAt = inSubgroup): Point {
    const xBytes = new Uint8Array(xSize);
    const sign = uncompress(format, size, bytes, what, xBytes, 0);
    if (sign === IDENTITY) return Point.ZERO;
    const x = readField(xBytes);
    const y = squareRoot(field, rightSide(x)) ?? refuse(Fault.offCurve, what);
    return pointAt(x, signOf(y) === sign ? y : field.neg(y));
  }

  const proper = (point: Point): Point => (point.is0() ? refuse(Fault.identity, what) : point);

  /** Counts a use, and says whether the point has a table by now. */
  function hasTable(point: Point): boolean {
    const count = uses.get(point);
    if (count === undefined) return false;
    if (count === USES_BEFORE_TABLE) point.precompute(TABLE_WIDTH);
    if (count <= USES_BEFORE_TABLE) uses.set(point, count + 1);
    return count >= USES_BEFORE_TABLE;
  }

  function mul(point: Point, k: Scalar): Point {
    if (integer(k) === 0n || point.is0()) return Point.ZERO;
    hasTable(point);
    return point.multiply(integer(k));
  }

  function msmVartime(terms: readonly Term<Point>[]): Point {
    let sum = Point.ZERO;
    const points: Point[] = [];
    const scalars: bigint[] = [];
    for (const [point, k] of terms) {
      if (hasTable(point)) {
        sum = sum.add(point.multiplyUnsafe(integer(k)));
      } else {
        // The negative of a short scalar is long.
        const flip = 2n * integer(k) > Point.Fn.ORDER;
        points.push(flip ? point.negate() : point);
        scalars.push(flip ? Point.Fn.ORDER - integer(k) : integer(k));
      }
    }
    // noble's methods on a point use the curve's endomorphism; its list functions do not.
    if (points.length === 0) return sum;
    if (points.length === 1) return sum.add(points[0].multiplyUnsafe(scalars[0]));
    if (points.length === 2) return sum.add(points[0].mulAddUnsafe(scalars[0], points[1], scalars[1]));
    return sum.add((points.length < PIPPENGER_FROM ? mulAddUnsafe : pippenger)(Point, points, scalars));
  }

  const sums = {
    add: (a: Point, b: Point): Point => a.add(b),
    neg: (a: Point): Point => a.negate(),
    isZero: (a: Point): boolean => a.is0(),
  };

  const group: SearchableGroup<Point> = {
    ...sums,
    size,
    base: Point.BASE,
    zero: Point.ZERO,
    sub: (a, b) => a.subtract(b),
    equals: (a, b) => a.equals(b),
    keep: (a) => a,
    fixed(a) {
      if (!uses.has(a) && !a.is0()) uses.set(a, 0);
      return a;
    },
    mul,
    mulEach: (terms) => terms.map(([point, k]) => mul(point, k)),
    msm: (terms) => terms.reduce((sum, [point, k]) => sum.add(mul(point, k)), Point.ZERO),
    msmVartime,
    searchVartime: (base, target, count) => tableSearchVartime(sums, base, target, count, SEARCH_WIDEST, scalarSize),
    encode,
    encodeAll: (points) => normalizeZ(Point, [...points]).map(encode),
    decodeOrZero: (bytes) => read(bytes),
    decodeUnchecked: (bytes) => proper(read(bytes, (x, y) => new Point(x, y, field.ONE))),
    decode: (bytes) => proper(read(bytes)),
    toCoordinates(point) {
      const { x, y } = point.toAffine();
      return concat(writeField(x), writeField(y));
    },
    fromCoordinates(bytes) {
      expectLength(bytes, 2 * xSize, what);
      if (allZero(bytes)) return Point.ZERO;
      const [x, y] = split(bytes, xSize).map(readField);
      return field.eql(field.sqr(y), rightSide(x)) ? inSubgroup(x, y) : refuse(Fault.offCurve, what);
    },
    uniformSize: 2 * degree * L.field,
    fromUniform: (bytes) =>
      split(bytes, degree * L.field)
        .map((u) => map(element(split(u, L.field).map((c) => toBigInt(c) % modulus))))
        .reduce(sums.add),
  };
  uses.set(Point.BASE, USES_BEFORE_TABLE + 1); // noble gives the generator its table
  return group as unknown as SearchableGroup<P>;
}
