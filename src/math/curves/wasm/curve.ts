import type { CurveSpec, G1Point, Multiplier, PlainCurve } from '../groups.js';
import { tableSearchVartime } from '../search.js';
import { bindCurve } from './bind.js';
import type { PlainExports } from './exports.js';
import { value } from './scalars.js';

const SEARCH_WIDEST = 10;

/** A curve without a pairing. Its kernel has no search, so this one uses plain additions. */
export function wasmCurve(spec: CurveSpec, instance: WebAssembly.Instance): PlainCurve {
  const kernel = instance.exports as unknown as PlainExports;
  const { curve, m, first } = bindCurve(spec, kernel);
  const { G1 } = curve;
  const searchVartime: PlainCurve['G1']['searchVartime'] = (base, target, count) =>
    tableSearchVartime(G1, base, target, count, SEARCH_WIDEST, spec.scalarSize);

  function combOf(base: G1Point): Uint8Array {
    const size = kernel.combSize();
    const at = m.input(size);
    kernel.combPrepare(at, m.operand(value(base), 0));
    return m.bytes.slice(at, at + size);
  }

  function multiplier(point: G1Point): Multiplier {
    const base = G1.keep(point);
    let comb: Uint8Array | undefined;
    return (k) => {
      comb ??= combOf(base);
      const r = m.output(first.size);
      kernel.combMultiply(r, m.load(comb), m.operand(value(k), 0));
      return m.result(r, first.size) as unknown as G1Point;
    };
  }

  return { ...curve, G1: { ...G1, searchVartime }, multiplier };
}
