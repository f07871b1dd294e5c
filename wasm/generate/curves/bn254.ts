import { bnCurve } from '../curve/bn.js';
import type { CurveParameters } from '../curve/parameters.js';

/** The curve and generators of EIP-196 and EIP-197. */
export const bn254: CurveParameters = bnCurve('bn254', {
  z: 4965661367192848881n,
  xi: 9n,
  twist: 'D',
  G2: {
    generator: [
      [
        0x1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6edn,
        0x198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2n,
      ],
      [
        0x12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daan,
        0x90689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975bn,
      ],
    ],
  },
});
