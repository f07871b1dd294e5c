// Wasm has no generic exports, so each group's instance of each operation is listed here, as `g1Add`, `gtAdd` and so on.
// src/math/curves/wasm/exports.ts has the same list as types.

const EVERY_GROUP = [
  'Size(): usize { return changetype<T>(0).size; }',
  'EntrySize(): usize { return changetype<T>(0).entrySize; }',
  'Dimension(): i32 { return changetype<T>(0).lattice.dimension; }',
  'Rows(width: i32): i32 { return changetype<T>(0).lattice.windows(width); }',
  'Identity(r: T): void { r.setIdentity(); }',
  'Add(r: T, a: T, b: T): void { r.add(a, b); }',
  'Negate(r: T, a: T): void { r.copy(a); r.negateIf(1); }',
  'Multiply(r: T, terms: T, count: i32): void { multiply(r, terms, count); }',
  'TableRow(entries: usize, unit: T, width: i32): void { tableRow(entries, unit, width); }',
  'Gather(place: i32, table: usize, k: usize): void { gather<T>(place, table, k); }',
  'SumGathered(results: T, count: i32, terms: i32): void { sumGathered(results, count, terms); }',
];

const POINTS = [
  ...EVERY_GROUP,
  'Generator(r: T): void { r.copy(changetype<T>(generator<F>())); }',
  'Equals(a: T, b: T): i32 { return a.equals(b); }',
  'MultiplyVartime(r: T, terms: T, count: i32): void { multiplyVartime(r, terms, count); }',
  'RecordsVartime(records: usize, points: T, scalars: usize, count: i32): usize { return writeRecordsVartime(records, points, scalars, count); }',
  'StartVartime(count: i32): void { bucketsStartVartime(changetype<T>(0).entrySize, changetype<T>(0).lattice, count); }',
  'FillVartime(records: usize, length: usize): void { bucketsFillVartime(records, length); }',
  'DrainVartime(r: T): i32 { return bucketsDrainVartime(r); }',
  'Encode(bytes: usize, points: T, count: i32): void { encodePoints(bytes, points, count); }',
  'Decode(r: T, bytes: usize, sign: i32, hasY: bool, anyOrder: bool): i32 { return decodePoint(r, bytes, sign, hasY, anyOrder); }',
  'Hash(r: T, uniform: usize, count: i32): void { hashToCurve(r, uniform, count); }',
];

const TARGET = [
  ...EVERY_GROUP,
  'Equals(a: T, b: T): i32 { return a.value.equals(b.value); }',
  'Encode(bytes: usize, a: T): void { a.value.encode(bytes); }',
  'Decode(r: T, bytes: usize): i32 { return r.decode(bytes); }',
];

const instances = (group: string, type: string, field: string, operations: string[]): string[] =>
  operations.map(
    (operation) => `export function ${group}${operation.replace(/\bT\b/g, type).replace(/\bF\b/g, field)}`,
  );

export const groupsModule = (hasPairing: boolean): string[] => [
  "import { bucketsDrainVartime, bucketsFillVartime, bucketsStartVartime, writeRecordsVartime } from '../curve/buckets';",
  "import { decodePoint, encodePoints } from '../curve/encoding';",
  "import { hashToCurve } from '../curve/hash';",
  "import { gather, sumGathered, tableRow } from '../curve/fixed';",
  `import { multiply } from '../curve/${hasPairing ? 'multiply' : 'comb'}';`,
  "import { Point } from '../curve/point';",
  "import { multiplyVartime } from '../curve/vartime';",
  "import { Fp } from '../field/fp';",
  "import { generator } from './constants';",
  ...instances('g1', 'Point<Fp>', 'Fp', POINTS),
  ...(hasPairing
    ? [
        "import { Fp2 } from '../field/fp2';",
        "import { Gt } from '../pairing/gt';",
        ...instances('g2', 'Point<Fp2>', 'Fp2', POINTS),
        ...instances('gt', 'Gt', '', TARGET),
      ]
    : ["export { combMultiply, combPrepare, combSize } from '../curve/comb';"]),
];
