// The RSA private operation.
import type { Bytes } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { systemRandom } from '../../core/random.js';
import { recycling } from '../../core/scratch.js';
import type { Arithmetic, Int, Modulus } from './arithmetic.js';
import { compare, ONE, ZERO } from './integers.js';

/** 1/e modulo any m > 1, for an odd e ≥ 3, in as many bytes as m has: (1 + m·(e − 1/m mod e)) / e. */
export function invertOdd(Z: Arithmetic, e: Int, m: Int): Bytes | undefined {
  const u = Z.modulus(e).inv(m);
  if (!u) return undefined;
  const [d] = Z.divide(Z.mulAdd(ONE, m, Z.mulSub(e, u, ONE, e.length), m.length + e.length), e);
  return d.slice(e.length);
}

/** A modulus n = p·q with its two distinct odd primes. */
export class Factored {
  readonly N: Modulus;
  /** 1/q mod p. */
  readonly qInverse: Bytes;
  readonly #Z: Arithmetic;
  readonly #P: Modulus;
  readonly #Q: Modulus;

  constructor(Z: Arithmetic, p: Int, q: Int) {
    this.#Z = Z;
    this.#P = Z.modulus(p);
    this.#Q = Z.modulus(q);
    this.N = Z.modulus(Z.mulAdd(ZERO, p, q, p.length + q.length));
    this.qInverse = this.#P.inv(q)?.slice() ?? fail('malformed', 'the two primes of the key have a common factor');
  }

  /** 1/e modulo p − 1 and modulo q − 1, for an odd e ≥ 3. */
  exponents(e: Int): [dP: Bytes, dQ: Bytes] {
    const invert = ({ n, size }: Modulus): Bytes =>
      invertOdd(this.#Z, e, this.#Z.mulSub(n, ONE, ONE, size)) ??
      fail('malformed', 'the exponent has no inverse under this key');
    return [invert(this.#P), invert(this.#Q)];
  }

  /**
   * The e-th root of x, by CRT. A random e-th power hides x meanwhile, and the root is checked before release, since a
   * faulty one would factor n. Pass `exponents(e)` to save its cost when e repeats. The result outlasts `recycling`.
   */
  root(x: Int, e: Int, [dP, dQ]: readonly [Int, Int] = this.exponents(e)): Bytes {
    const [Z, N, P, Q] = [this.#Z, this.N, this.#P, this.#Q];
    return recycling(() => {
      const [r, rInverse] = this.#blind();
      const hidden = N.mul(x, N.powersVartime([[r, e]]));
      const [yP, yQ] = [P.powers([[hidden, dP]]), Q.powers([[hidden, dQ]])];
      // Garner: y = yQ + q·((yP − yQ)/q mod p), where −yQ ≡ (p − 1)·yQ.
      const difference = Z.mulAdd(yP, Z.mulSub(P.n, ONE, ONE, P.size), yQ, N.size + 1);
      const y = N.mul(Z.mulAdd(yQ, Q.n, P.mul(difference, this.qInverse), N.size), rInverse);
      if (compare(N.powersVartime([[y, e]]), N.reduce(x)) !== 0) {
        fail('malformed', 'the private operation failed its own check: the key is damaged');
      }
      return y.slice();
    });
  }

  /** The blind shows in no output, so it always comes from the system generator. */
  #blind(): [r: Int, inverse: Int] {
    for (;;) {
      const wide = systemRandom(this.N.size + 16);
      const r = this.N.reduce(wide);
      wide.fill(0);
      const inverse = this.N.inv(r);
      if (inverse) return [r, inverse];
    }
  }
}
