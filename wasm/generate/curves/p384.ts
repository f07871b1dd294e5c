import type { CurveParameters, Element } from '../curve/parameters.js';

const b: Element = [
  0xb3312fa7e23ee7e4988e056be3f82d19181d9c6efe8141120314088f5013875ac656398d8a2ed19d2a85c8edd3ec2aefn,
  0n,
];

/** NIST P-384, with the map of RFC 9380, section 8.3. */
export const p384: CurveParameters = {
  name: 'p384',
  family: 'prime-order',
  p: 2n ** 384n - 2n ** 128n - 2n ** 96n + 2n ** 32n - 1n,
  q: 0xffffffffffffffffffffffffffffffffffffffffffffffffc7634d81f4372ddf581a0db248b0a77aecec196accc52973n,
  scalarSize: 48,
  L: 72,
  a: -3n,
  limbs: { count: 14, bits: 28 },
  G1: {
    b,
    generator: [
      [0xaa87ca22be8b05378eb1c71ef320ad746e1d3b628ba79b9859f741e082542a385502f25dbf55296c3a545e3872760ab7n, 0n],
      [0x3617de4a96262c6f5d9e98bf9292dc29f8f41dbd289a147ce9da3113b5f0b8c00a60b1ce1d7e819d7a431d7c90ea0e5fn, 0n],
    ],
    sswu: { a: [-3n, 0n], b, z: [-12n, 0n] },
  },
};
