import type { Curve, CurveName } from '../groups.js';

export function wasmCurve(curve: CurveName, _instance: WebAssembly.Instance): Curve {
  throw new Error(`the ${curve} kernel has no binding`);
}
