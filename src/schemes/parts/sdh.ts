import type { Scalar } from '../../math/groups.js';
import type { CurveKit } from '../../math/kit.js';

/** A random x with γ + x ≠ 0, and 1/(γ + x): the exponents of a Boneh-Boyen certificate. */
export function sdhExponents({ Fr, scalar }: Pick<CurveKit, 'Fr' | 'scalar'>, γ: Scalar): [x: Scalar, inverse: Scalar] {
  for (;;) {
    const x = scalar();
    const sum = Fr.add(γ, x);
    if (!Fr.isZero(sum)) return [x, Fr.inv(sum)];
  }
}
