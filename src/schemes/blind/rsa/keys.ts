// Blind RSA's own keys. The public key is n, and the secret key is p and q, and then a byte if it is
// restricted to PSS. A public key has no such byte: it names the tokens spent under it, so it must have one form.

import { type Bytes, EMPTY } from '../../../core/bytes.js';
import { blob, expectLength, rest, struct } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import type { Random } from '../../../core/random.js';
import { recent } from '../../../core/recent.js';
import type { Pacer } from '../../../core/task.js';
import type { Arithmetic, Int, Modulus } from '../../../math/rsa/arithmetic.js';
import { Factored, invertOdd } from '../../../math/rsa/factored.js';
import { bitAt, bitLength, compare, ONE, trim, ZERO } from '../../../math/rsa/integers.js';
import { randomPrime } from '../../../math/rsa/primes.js';
import { Restriction, type RsaNumbers } from './formats.js';
import { E } from './steps.js';

export type RsaKeys = ReturnType<typeof rsaKeys>;

export function rsaKeys(Z: Arithmetic, bits: number, random: Random) {
  const Primes = struct({ p: blob, q: blob, mark: rest });
  const writeSecret = (p: Int, q: Int, restriction: number): Bytes =>
    Primes.encode({ p, q, mark: restriction === Restriction.none ? EMPTY : Uint8Array.of(restriction) });

  function checked(n: Int): Int {
    expectLength(n, bits / 8, 'the modulus');
    if (bitLength(n) !== bits || !bitAt(n, 0)) fail('malformed', `the modulus must be odd and have ${bits} bits`);
    return n;
  }

  function readSecret(fields: Uint8Array) {
    const { p, q, mark } = Primes.decode(fields);
    if (mark.length > 1 || mark[0] < Restriction.pss || mark[0] > Restriction.pssWithNulls) {
      fail('malformed', 'the secret key has an unknown restriction: it is damaged or from a later release');
    }
    if (![p, q].every((prime) => prime.length < bits / 8 && bitLength(prime) > 1)) {
      fail('malformed', 'the secret key must be two primes');
    }
    checked(trim(Z.mulAdd(ZERO, p, q, p.length + q.length)));
    return { p, q, factored: new Factored(Z, p, q), restriction: mark[0] ?? Restriction.none };
  }

  function numbersOf({ p, q, factored, restriction }: ReturnType<typeof readSecret>): RsaNumbers {
    const [dP, dQ] = factored.exponents(E);
    const less = (prime: Int): Int => Z.mulSub(prime, ONE, ONE, prime.length);
    // `exponents` has shown that e is invertible.
    const d = invertOdd(Z, E, Z.mulAdd(ZERO, less(p), less(q), bits / 8)) as Int;
    return { numbers: [factored.N.n, E, d, p, q, dP, dQ, factored.qInverse], restriction };
  }

  const readKey = recent((n): Modulus => Z.modulus(checked(n)));

  /** Of a key that another has written. `advice` says what to do about one of another size. */
  function modulusOf({ numbers }: RsaNumbers, advice: (size: number) => string): Modulus {
    const [n, e] = numbers.map(trim);
    if (compare(e, E) !== 0) fail('invalid-argument', 'the public exponent of the key must be 65537');
    const size = bitLength(n);
    return size === bits ? readKey(n) : fail('wrong-suite', `this key has ${size} bits, not ${bits}: ${advice(size)}`);
  }

  /** The fields of such a key's secret half, whose primes are checked. */
  function secretOf({ numbers, restriction }: RsaNumbers, N: Modulus): Bytes {
    const [, , , p, q] = numbers.map(trim);
    const fields = writeSecret(p, q, restriction);
    const { factored } = readSecret(fields);
    if (compare(factored.N.n, N.n) !== 0 || !Z.modulus(p).millerRabin() || !Z.modulus(q).millerRabin()) {
      fail('malformed', "the key's p and q are not the two primes of its modulus");
    }
    factored.exponents(E);
    return fields;
  }

  return {
    async keygen(pacer: Pacer): Promise<{ publicKey: Bytes; secretKey: Bytes }> {
      let tested = 0;
      const searcher = { Z, random, pacer, onTest: () => pacer.step(++tested) };
      const [p, q] = [await randomPrime(searcher, bits / 2, E), await randomPrime(searcher, bits / 2, E)];
      const secretKey = writeSecret(p, q, Restriction.none);
      return { publicKey: readSecret(secretKey).factored.N.n.slice(), secretKey };
    },
    readKey,
    readSecret,
    numbersOf,
    modulusOf,
    secretOf,
  };
}
