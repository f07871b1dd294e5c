// The constants of RFC 9380's maps to a curve, in the order that wasm/assembly/curve/hash.ts reads them.
import type { Quadratic } from './algebra.js';
import type { Element, GroupParameters, Sswu } from './parameters.js';

/** For each pair ±Q of the isogeny's kernel: x(Q), and the v and u of Vélu's formulas. */
function kernelOf(K: Quadratic, { a, b, isogeny }: Sswu): Element[] {
  const kernel: Element[] = [];
  if (!isogeny) return kernel;
  // Doubling reaches every pair, for degrees 3 and 11.
  let x = isogeny.kernelX;
  do {
    if (kernel.length > 3 * 16) throw new Error('kernelX does not generate a small subgroup');
    const tangent = K.sum(K.product(3n, x, x), a);
    const fourYY = K.product(4n, K.sum(K.product(x, x, x), K.product(a, x), b));
    kernel.push(x, K.product(2n, tangent), fourYY);
    x = K.sum(K.over(K.product(tangent, tangent), fourYY), K.product(-2n, x));
  } while (!K.equals(x, isogeny.kernelX));
  return kernel;
}

/** Square roots that fail return a root of `nonSquare` times their input. They need a root in Fp of −(its norm). */
function rootConstants(K: Quadratic, nonSquare: Element, degree: number): Element[] {
  return [nonSquare, K.of(K.rootUpToSign(degree === 1 ? nonSquare[0] : K.norm(nonSquare)))];
}

/** Over Fp for `degree` 1, over Fp2 for 2. */
export function mapConstants(K: Quadratic, { b, sswu }: GroupParameters, degree: number): Record<string, Element[]> {
  if (sswu) {
    const u = sswu.isogeny?.u ?? 1n;
    const exceptional = K.over(sswu.b, K.product(sswu.z, sswu.a));
    return {
      nonSquare: rootConstants(K, sswu.z, degree),
      mapConstants: [
        sswu.a,
        sswu.b,
        K.over(K.product(-1n, sswu.b), sswu.a),
        exceptional,
        K.over(1n, u ** 2n),
        K.over(1n, u ** 3n),
      ],
      isogenyKernel: kernelOf(K, sswu),
    };
  }
  // Shallue-van de Woestijne with Z = 1.
  const atOne = K.sum(K.of(1n), b);
  let nonSquare = degree === 1 ? K.of(-1n) : K.of(1n, 1n);
  while (degree === 2 && K.rootUpToSign(K.norm(nonSquare)) ** 2n % K.p === K.norm(nonSquare))
    nonSquare = K.sum(nonSquare, K.of(1n));
  return {
    nonSquare: rootConstants(K, nonSquare, degree),
    mapConstants: [atOne, K.over(-1n, 2n), K.root(K.product(-3n, atOne)), K.over(K.product(-4n, atOne), 3n)],
    isogenyKernel: [],
  };
}
