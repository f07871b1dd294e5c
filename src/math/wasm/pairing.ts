import type { Pairing, PairingCurveName } from '../groups.js';

export function wasmPairing(curve: PairingCurveName, _instance: WebAssembly.Instance): Pairing {
  throw new Error(`the ${curve} kernel has no binding`);
}
