// Blind RSA's own keys. The public key is n, and the secret key is p and q.

import type { Bytes } from '../../core/bytes.js';
import { blob, expectLength, struct } from '../../core/codec.js';
import { fail } from '../../core/errors.js';
import type { Random } from '../../core/random.js';
import { recent } from '../../core/recent.js';
import type { Pacer } from '../../core/task.js';
import type { Arithmetic, Int, Modulus } from '../../math/rsa/arithmetic.js';
import { Factored } from '../../math/rsa/factored.js';
import { bitAt, bitLength, trim, ZERO } from '../../math/rsa/integers.js';
import { randomPrime } from '../../math/rsa/primes.js';
import { E } from './rsa-steps.js';

export interface SecretKey {
  p: Int;
  q: Int;
  factored: Factored;
}

export interface RsaKeys {
  keygen(pacer: Pacer): Promise<{ publicKey: Bytes; secretKey: Bytes }>;
  readKey(fields: Uint8Array): Modulus;
  readSecret(fields: Uint8Array): SecretKey;
  writeSecret(p: Int, q: Int): Bytes;
}

export function rsaKeys(Z: Arithmetic, bits: number, random: Random): RsaKeys {
  const Primes = struct({ p: blob, q: blob });

  function checked(n: Int): Int {
    expectLength(n, bits / 8, 'the modulus');
    return bitLength(n) === bits && bitAt(n, 0)
      ? n
      : fail('malformed', `the modulus must be odd and have ${bits} bits`);
  }

  function readSecret(fields: Uint8Array): SecretKey {
    const { p, q } = Primes.decode(fields);
    if (![p, q].every((prime) => prime.length < bits / 8 && bitLength(prime) > 1)) {
      fail('malformed', 'the secret key must be two primes');
    }
    checked(trim(Z.mulAdd(ZERO, p, q, p.length + q.length)));
    return { p, q, factored: new Factored(Z, p, q) };
  }

  return {
    async keygen(pacer) {
      let tested = 0;
      const searcher = { Z, random, pacer, onTest: () => pacer.step(++tested) };
      const secretKey = Primes.encode({
        p: await randomPrime(searcher, bits / 2, E),
        q: await randomPrime(searcher, bits / 2, E),
      });
      return { publicKey: readSecret(secretKey).factored.N.n.slice(), secretKey };
    },
    readKey: recent((n) => Z.modulus(checked(n))),
    readSecret,
    writeSecret: (p, q) => Primes.encode({ p, q }),
  };
}
