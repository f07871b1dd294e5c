// Searching for primes: sieve a window of odd numbers after a random start, and test what is left.
// The sieve's time and addresses depend on the candidates, so a search is not constant-time.
import { type Bytes, bigEndian } from '../../core/bytes.js';
import { type Random, systemRandom } from '../../core/random.js';
import type { Pacer } from '../../core/task.js';
import type { Arithmetic, Int, Modulus } from './arithmetic.js';
import { bitLength, bytesFor, compare, ONE, randomBits, resize, setBit, TWO } from './integers.js';

const DIVISORS_PER_CALL = 4096;

/** What a search runs on. `onTest` is called for each candidate that the sieve lets through. */
export interface Searcher {
  Z: Arithmetic;
  random: Random;
  pacer: Pacer;
  onTest?(): unknown;
}

const sieved: Uint32Array[] = [];

/** The odd primes below 2^bits. */
function oddPrimes(bits: number): Uint32Array {
  if (sieved[bits]) return sieved[bits];
  const composite = new Uint8Array(2 ** (bits - 1));
  const primes: number[] = [];
  for (let i = 1; i < composite.length; i++) {
    if (composite[i]) continue;
    primes.push(2 * i + 1);
    for (let j = 2 * i * (i + 1); j < composite.length; j += 2 * i + 1) composite[j] = 1;
  }
  sieved[bits] = Uint32Array.from(primes);
  return sieved[bits];
}

/** Whether an odd prime below 2^16 divides a. */
export function hasSmallFactorVartime(Z: Arithmetic, a: Int): boolean {
  const primes = oddPrimes(16);
  for (let at = 0; at < primes.length; at += DIVISORS_PER_CALL) {
    if (Z.residuesVartime(a, primes.subarray(at, at + DIVISORS_PER_CALL)).includes(0)) return true;
  }
  return false;
}

/** The numbers first + step·j for each j of a window. The step is 2 or 4. */
type Progression = readonly [first: Int, step: 2 | 4];

interface Search {
  /** Draws progressions whose j-th members must all be prime, and all above 2^sieveBits. */
  draw(): Progression[];
  window: number;
  sieveBits: number;
  /** Miller-Rabin rounds to random bases for each progression, after one to base 2. */
  rounds: number[];
  accept(first: Int): boolean;
}

async function sieve({ Z, pacer }: Searcher, search: Search, progressions: Progression[]): Promise<Uint8Array> {
  const struck = new Uint8Array(search.window);
  const primes = oddPrimes(search.sieveBits);
  for (let at = 0; at < primes.length; at += DIVISORS_PER_CALL) {
    const divisors = primes.subarray(at, at + DIVISORS_PER_CALL);
    for (const [first, step] of progressions) {
      const residues = Z.residuesVartime(first, divisors);
      for (let i = 0; i < divisors.length; i++) {
        const r = divisors[i];
        let j = (r - residues[i]) % r; // −first / step mod r, by halving
        for (let left = step; left > 1; left >>= 1) j = (j & 1 ? j + r : j) >> 1;
        for (; j < struck.length; j += r) struck[j] = 1;
      }
      await pacer.breathe();
    }
  }
  return struck;
}

/** The bases show in no output, so they always come from the system generator. */
async function passesRounds(M: Modulus, rounds: number, pacer: Pacer): Promise<boolean> {
  for (let round = 0; round < rounds; round++) {
    await pacer.breathe();
    if (!M.millerRabin(systemRandom(M.size + 8))) return false;
  }
  return true;
}

/** One prime from each progression, at the same place. A window gives at most one find. */
async function find(searcher: Searcher, search: Search): Promise<Bytes[]> {
  const { Z, pacer } = searcher;
  for (;;) {
    const progressions = search.draw();
    const struck = await sieve(searcher, search, progressions);
    candidates: for (let j = struck.indexOf(0); j >= 0; j = struck.indexOf(0, j + 1)) {
      const found = progressions.map(([first, step]) => Z.mulAdd(first, ONE, bigEndian(step * j, 4), first.length + 1));
      if (!search.accept(found[0])) continue;
      await searcher.onTest?.();
      for (const candidate of found) {
        await pacer.breathe();
        if (!Z.modulus(candidate).millerRabin()) continue candidates;
      }
      for (const [i, candidate] of found.entries()) {
        if (!(await passesRounds(Z.modulus(candidate), search.rounds[i], pacer))) continue candidates;
      }
      return found.map((prime) => prime.slice(1));
    }
  }
}

const oddStart = (random: Random, bits: number): Bytes => setBit(setBit(randomBits(random, bits), bits - 1), 0);

/** A prime p of `bits` ≥ 32 bits with the top two set, so that two multiply to twice the length, and p ≢ 1 (mod e). */
export async function randomPrime(searcher: Searcher, bits: number, e: Int): Promise<Bytes> {
  const [p] = await find(searcher, {
    draw: () => [[setBit(oddStart(searcher.random, bits), bits - 2), 2]],
    window: 2 ** 12,
    sieveBits: 18,
    rounds: [16],
    accept: (p) => bitLength(p) === bits && compare(searcher.Z.divide(p, e)[1], ONE) !== 0,
  });
  return p;
}

/** A prime p = 2p′ + 1 of `bits` ≥ 32 bits with the top two set and p′ prime. Given p′, base 2 proves p prime. */
export async function safePrime(searcher: Searcher, bits: number): Promise<Bytes> {
  const [, p] = await find(searcher, {
    draw() {
      const half = setBit(oddStart(searcher.random, bits - 1), bits - 3);
      return [
        [half, 2],
        [searcher.Z.mulAdd(ONE, TWO, half, bytesFor(bits)), 4],
      ];
    },
    window: 2 ** 18,
    sieveBits: 20,
    rounds: [64, 0],
    accept: (half) => bitLength(half) === bits - 1,
  });
  return p;
}

/** An e₀ of exactly `le` bits for which 2^lE + e₀ is prime, and with `twin` e₀ too. */
export async function certificatePrime(searcher: Searcher, lE: number, le: number, twin = false): Promise<Bytes> {
  const [e] = await find(searcher, {
    draw() {
      const e0 = oddStart(searcher.random, le);
      const e: Progression = [setBit(resize(e0, bytesFor(lE + 1)), lE), 2];
      return twin ? [[e0, 2], e] : [e];
    },
    window: twin ? 2 ** 16 : 2 ** 12,
    sieveBits: 16,
    rounds: twin ? [32, 16] : [16],
    accept: (first) => bitLength(resize(first, bytesFor(le) + 1)) === le,
  });
  return e.slice(-bytesFor(le));
}
