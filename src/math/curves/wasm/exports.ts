// What a curve's module exports (wasm/assembly/*-kernel.ts). Every argument is an address unless its name says otherwise.

type Global = WebAssembly.Global<'i32'>;

export interface CurveExports {
  memory: WebAssembly.Memory;
  IO: Global;
  ARENA: Global;
  INPUT: Global;
  INPUT_SIZE: Global;
  TABLE_WIDTH: Global;
  staticEnd(): number;
  wipeWork(): void;
  scalarAdd(r: number, a: number, b: number): void;
  scalarSub(r: number, a: number, b: number): void;
  scalarMul(r: number, a: number, b: number): void;
  scalarRespond(r: number, k: number, c: number, x: number): void;
  scalarInvert(r: number, a: number): void;
  scalarEquals(a: number, b: number): number;
  scalarReduce(r: number, bytes: number, length: number): void;
  scalarDecode(r: number, bytes: number): number;
  scalarEncode(bytes: number, a: number): void;
}

export interface PlainExports extends CurveExports {
  combSize(): number;
  combPrepare(comb: number, point: number): void;
  combMultiply(r: number, comb: number, k: number): void;
}

export interface PairingExports extends CurveExports {
  PAIR_HEAD: Global;
  PAIR_SIZE: Global;
  PREPARED_SIZE: Global;
  checkByLines(point: number): number;
  computeLines(lines: number, point: number): void;
  prepareLines(lines: number, point: number): void;
  millerLoop(f: number, pairs: number, count: number): void;
  finalExponentiation(r: number, f: number): void;
  multiplyInLockstep(r: number, terms: number, count: number, blind: number): void;
  searchStartVartime(scalars: number, count: number, blind: number): void;
  searchRowVartime(row: number, index: number, width: number): void;
  searchFinishVartime(verdicts: number, target: number): void;
}

export interface GroupExports {
  Size(): number;
  EntrySize(): number;
  Dimension(): number;
  Rows(width: number): number;
  Identity(r: number): void;
  Add(r: number, a: number, b: number): void;
  Negate(r: number, a: number): void;
  Equals(a: number, b: number): number;
  Multiply(r: number, terms: number, count: number): void;
  TableRow(entries: number, unit: number, width: number): void;
  Gather(place: number, table: number, k: number): void;
  SumGathered(results: number, count: number, terms: number): void;
}

export interface PointExports extends GroupExports {
  Generator(r: number): void;
  MultiplyVartime(r: number, terms: number, count: number): void;
  RecordsVartime(records: number, points: number, scalars: number, count: number): number;
  StartVartime(count: number): void;
  FillVartime(records: number, length: number): void;
  DrainVartime(r: number): number;
  Encode(bytes: number, points: number, count: number): void;
  Decode(r: number, bytes: number, sign: number, hasY: number, anyOrder: number): number;
  Hash(r: number, uniform: number, count: number): void;
}

export interface TargetExports extends GroupExports {
  Encode(bytes: number, a: number): void;
  Decode(r: number, bytes: number): number;
}

/** One group's operations, without the prefix of their names. */
export const groupExports = <T extends GroupExports>(all: CurveExports, prefix: 'g1' | 'g2' | 'gt'): T =>
  Object.fromEntries(
    Object.entries(all).flatMap(([name, value]) =>
      name.startsWith(prefix) ? [[name.slice(prefix.length), value]] : [],
    ),
  ) as T;
