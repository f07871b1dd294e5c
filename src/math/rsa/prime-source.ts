/** Finds two safe primes of `bits` bits. */
export type PrimeSource = (bits: number) => Promise<Uint8Array[]>;

/** The key under which `setup`'s options may hold a `PrimeSource`, to use in place of its own search. No entry exports it. */
export const PRIME_SOURCE: unique symbol = /* @__PURE__ */ Symbol('primes');
