import { bnCurve } from '../curve/bn.js';
import type { CurveParameters } from '../curve/parameters.js';

/** TPM_ECC_BN_P256, also called FP256BN. A TPM knows only G1. The twist and its generator are those of xaptum/ecdaa. */
export const bnP256: CurveParameters = bnCurve('bn-p256', {
  z: -0x6882f5c030b0a801n,
  xi: 1n,
  twist: 'M',
  G2: {
    generator: [
      [
        0xfe0c3350b4c96c2028560f577c28913ace1c539a12bf843cd22616b689c09efbn,
        0x4ea66057738ac054db5ae1c637d813b924dd78e287d03589d269ed34a37e6a2bn,
      ],
      [
        0x702046e7c542a3b376770d75124e3e51efcb24758d615848e909b481bedc27ffn,
        0x554e3bcd388c29042eea649297eb29f8b4cbe80821a98b3e01281114aad049bn,
      ],
    ],
  },
});
