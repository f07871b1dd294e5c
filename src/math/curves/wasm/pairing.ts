import { expectLength } from '../../../core/codec.js';
import { Fault, IDENTITY, refuse } from '../encoding.js';
import type { CurveGroup, CurveSpec, G2Point, GtElement, Pair, Pairing, TargetGroup, Term } from '../groups.js';
import { bindCurve } from './bind.js';
import { groupExports, type PairingExports, type PointExports, type TargetExports } from './exports.js';
import { WasmGroup } from './group.js';
import { lockstepSum } from './lockstep.js';
import type { Machine, Value } from './machine.js';
import { wasmPoints } from './points.js';
import { value } from './scalars.js';
import { wasmSearch } from './search.js';

const WHAT = 'a GT element';

const inTarget = (a: Value): GtElement => a as unknown as GtElement;

function wasmTarget(m: Machine, kernel: TargetExports, group: WasmGroup, size: number): TargetGroup {
  const isOne = (a: GtElement): boolean => group.equals(value(a), group.identity);
  return {
    size,
    one: inTarget(group.identity),
    mul: (a, b) => inTarget(group.add(value(a), value(b))),
    inv: (a) => inTarget(group.neg(value(a))),
    isOne,
    equals: (a, b) => group.equals(value(a), value(b)),
    pow: (a, k) => inTarget(group.mul(value(a), k)),
    powers: (terms) => inTarget(group.sum(terms as unknown as Term<Value>[])),
    keep: (a) => inTarget(m.keep(value(a), group.size)),
    fixed: (a) => inTarget(group.fixed(value(a))),
    encode(a) {
      const bytes = m.buffer(size);
      kernel.Encode(bytes, m.operand(value(a), 0));
      return m.done(m.bytes.slice(bytes, bytes + size));
    },
    decode(bytes) {
      expectLength(bytes, size, WHAT);
      const r = m.output(group.size);
      const fault = kernel.Decode(r, m.write(bytes));
      const a = fault === Fault.none ? inTarget(m.result(r, group.size)) : refuse(m.done(fault), WHAT);
      return isOne(a) ? refuse(Fault.identity, WHAT) : a;
    },
  };
}

export function wasmPairing<Name extends string>(spec: CurveSpec<Name>, instance: WebAssembly.Instance): Pairing<Name> {
  const kernel = instance.exports as unknown as PairingExports;
  const { curve, m, first } = bindCurve(spec, kernel);
  const [twist, target] = [groupExports<PointExports>(kernel, 'g2'), groupExports<TargetExports>(kernel, 'gt')];
  const [second, third] = [twist, target].map((of) => new WasmGroup(m, of, kernel.TABLE_WIDTH.value, spec.scalarSize));
  const G2 = wasmPoints(m, twist, second, spec, 'G2', 2) as unknown as Required<CurveGroup<G2Point>>;
  const pairHead = kernel.PAIR_HEAD.value;
  const pairSize = kernel.PAIR_SIZE.value;
  const pairsPerLoop = Math.floor(m.inputSize / pairSize);

  function prepared(Q: G2Point): G2Point {
    const held = m.keep(value(Q), second.size);
    held.lines ??= null;
    return held as unknown as G2Point;
  }

  function decodeToPair(bytes: Uint8Array): G2Point {
    if ((bytes[0] & spec.format.mask) === spec.format.flags[IDENTITY]) return G2.decodeOrZero(bytes);
    const Q = G2.decodeUnchecked(bytes);
    return m.done(kernel.checkByLines(m.operand(value(Q), 0))) ? Q : refuse(Fault.outsideSubgroup, 'a G2 point');
  }

  /** Lays a pair out as the Miller loop reads it. */
  function place(at: number, P: Value, Q: Value): void {
    const lines = at + pairHead;
    m.copyTo(at, P, first.size);
    if (typeof Q === 'number' || Q.lines === undefined) {
      m.bytes[at + first.size] = 0;
      kernel.computeLines(lines, m.operand(Q, 0));
      return;
    }
    m.bytes[at + first.size] = 1;
    if (Q.lines) {
      m.bytes.set(Q.lines, lines);
    } else {
      kernel.prepareLines(lines, m.operand(Q, 0));
      Q.lines = m.bytes.slice(lines, lines + kernel.PREPARED_SIZE.value);
    }
  }

  /** The identity of G2 has none. That of G1 needs no care. */
  const hasLines = (item: Pair): boolean => !G2.isZero(item[1]);

  function pair(given: readonly Pair[]): GtElement {
    const pairs = given.every(hasLines) ? given : given.filter(hasLines);
    if (pairs.length === 0) return inTarget(third.identity);
    const r = m.output(third.size);
    for (let done = 0; done < pairs.length; done += pairsPerLoop) {
      const count = Math.min(pairsPerLoop, pairs.length - done);
      const run = m.input(count * pairSize);
      for (let i = 0; i < count; i++) place(run + i * pairSize, value(pairs[done + i][0]), value(pairs[done + i][1]));
      kernel.millerLoop(done === 0 ? r : m.spare, run, count);
      if (done > 0) target.Add(r, r, m.spare);
    }
    kernel.finalExponentiation(r, r);
    return inTarget(m.result(r, third.size));
  }

  prepared(G2.base);
  return {
    ...curve,
    curve: spec.name,
    G1: { ...curve.G1, msm: lockstepSum(m, kernel, first, curve), searchVartime: wasmSearch(m, kernel, first, curve) },
    G2,
    GT: wasmTarget(m, target, third, 12 * spec.fieldSize),
    pair,
    prepared,
    decodeToPair,
  };
}
