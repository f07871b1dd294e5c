// Safe primes from `openssl prime -generate -safe`, so that tests need not search. They are public: never use them.
import { PRIME_SOURCE } from '../../src/math/rsa/prime-source.js';
import { unhex } from './basics.js';
import primes from './safe-primes.json' with { type: 'json' };

export const storedPrimes = (suite, variant = 0) => primes[suite].slice(2 * variant, 2 * variant + 2).map(unhex);

/** Options of `setup` for one of the two stored moduli of a suite. */
export const withPrimes = (suite, variant = 0) => ({ [PRIME_SOURCE]: async () => storedPrimes(suite, variant) });
