import type { Kernel } from './compile.js';

function firstPrimes(count: number): bigint[] {
  const primes: bigint[] = [];
  for (let n = 2n; primes.length < count; n++) if (primes.every((p) => n % p !== 0n)) primes.push(n);
  return primes;
}

/** The first 32 bits after the point of the `degree`-th root of `n`. */
function rootFraction(n: bigint, degree: bigint): bigint {
  let root = 0n;
  for (let bit = 1n << 40n; bit > 0n; bit >>= 1n) if ((root | bit) ** degree <= n << (32n * degree)) root |= bit;
  return BigInt.asUintN(32, root);
}

const table = (name: string, count: number, degree: bigint): string =>
  `export const ${name}: usize = memory.data<u32>([${firstPrimes(count).map((p) => rootFraction(p, degree))}]);\n`;

export const SHA256: Kernel = {
  name: 'sha256',
  entry: 'wasm/assembly/sha256.ts',
  pages: 1,
  generate: () => ({ 'sha256-constants': table('IV', 8, 2n) + table('K', 64, 3n) }),
};
