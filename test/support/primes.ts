// Safe primes from `openssl prime -generate -safe`, so that tests need not search. They are public: never use them.
import { GIVEN_PRIMES } from '../../src/math/rsa/kit.js';
import { unhex } from './basics.js';
import primes from './safe-primes.json' with { type: 'json' };

export const storedPrimes = (suite, variant = 0) => primes[suite].slice(2 * variant, 2 * variant + 2).map(unhex);

/** Options of `setup` for one of the two stored moduli of a suite. */
export const withPrimes = (suite, variant = 0) => ({ [GIVEN_PRIMES]: storedPrimes(suite, variant) });
