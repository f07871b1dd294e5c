// The format once more, in plain integers and with none of the scheme's code: a verifier, and a signer who can cheat.
import { createHash } from 'node:crypto';
import { bnP256 } from '../../../src/math/curves/js/bn-p256.js';
import { bigEndian, integer } from '../../math/curves/engines.js';

const { Fp, Fp12, Fr } = bnP256.fields;
export const { Point } = bnP256.G1;
const P2 = bnP256.G2.Point.BASE;
export const [p, q] = [Fp.ORDER, Fr.ORDER];

export const cat = (...parts) => new Uint8Array(Buffer.concat(parts.map((part) => Buffer.from(part))));
const H = (...parts) =>
  integer(
    createHash('sha256')
      .update(cat(...parts))
      .digest(),
  );
export const word = (k) => bigEndian(k, 32);
export const encode = (P) => (P.is0() ? cat([4], new Uint8Array(64)) : P.toBytes(false));
export const pointAt = (bytes, at) => Point.fromBytes(bytes.slice(at, at + 65));
const times = (P, k) => P.multiplyUnsafe(k % q);

function twistAt(bytes, at) {
  const [a, b, c, d] = [0, 1, 2, 3].map((i) => integer(bytes.subarray(at + 1 + 32 * i, at + 33 + 32 * i)));
  return bnP256.G2.Point.fromAffine({ x: { c0: a, c1: b }, y: { c0: c, c1: d } });
}

export function baseOf(scope) {
  for (let j = 0; ; j++) {
    const x = H([j, 0, 0, 0], scope);
    if (Fp.pow(x ** 3n + 3n, (p - 1n) / 2n) === 1n) return Point.fromBytes(cat([2], word(x)));
  }
}

function challengeOf(n, [E, S, W], linked, scope, message) {
  const d = H(...[E, S, W, ...linked].map(encode), scope ?? [], message) % q;
  return H(n, word(d)) % q;
}

export function verifies(groupKey, signature, message, scope = undefined) {
  const [c, s] = [0, 32].map((at) => integer(signature.subarray(at, at + 32)));
  const [R, S, T, W] = [64, 129, 194, 259].map((at) => pointAt(signature, at));
  const commitment = (base, image) => times(base, s).subtract(times(image, c));
  const [J, K] = scope ? [baseOf(scope), pointAt(signature, 356)] : [];
  const linked = scope ? [commitment(J, K), J, K] : [];
  const same = (P, Q, image) => Fp12.eql(bnP256.pairing(P, Q), bnP256.pairing(image, P2));
  return (
    c === challengeOf(signature.subarray(324, 356), [commitment(S, W), S, W], linked, scope, message) &&
    same(R, twistAt(groupKey, 129), S) &&
    same(R.add(W), twistAt(groupKey, 0), T)
  );
}

/** A signature with a correct proof of W = f·S, whatever R and T are. */
export function signWith(f, [R, S, T], message, { scope = undefined, r = 77n, n = word(1n << 255n) } = {}) {
  const [W, J] = [times(S, f), scope && baseOf(scope)];
  const linked = J ? [times(J, r), J, times(J, f)] : [];
  const c = challengeOf(n, [times(S, r), S, W], linked, scope, message);
  return cat(word(c), word((r + c * f) % q), ...[R, S, T, W].map(encode), n, J ? encode(linked[2]) : []);
}

/** A join request for any f. */
export function requestWith(f, nonce, r = 77n) {
  const [Q, n] = [times(Point.BASE, f), word(1n << 255n)];
  const c = challengeOf(n, [times(Point.BASE, r), Point.BASE, Q], [], undefined, nonce);
  return cat(encode(Q), word(c), word((r + c * f) % q), n);
}

/** A point of the twist outside G2, encoded. */
export function strayOfTwist() {
  const { Fp2 } = bnP256.fields;
  for (let x = Fp2.ONE; ; x = Fp2.add(x, Fp2.ONE)) {
    const square = Fp2.add(Fp2.mul(Fp2.sqr(x), x), { c0: 3n, c1: 3n });
    if (!Fp2.eql(Fp2.pow(square, Fp2.ORDER >> 1n), Fp2.ONE)) continue;
    const y = Fp2.sqrt(square);
    return cat([4], ...[x.c0, x.c1, y.c0, y.c1].map(word));
  }
}
