// A modular power on gmp-wasm: its bare binding, with the operands loaded once and the faster, variable-time routine.
import { init } from 'gmp-wasm';

export async function gmpPower(base: bigint, exponent: bigint, n: bigint): Promise<{ run(): void; result(): bigint }> {
  const { binding: gmp } = await init();
  const [out, b, e, m] = [0n, base, exponent, n].map((value) => {
    const at = gmp.mpz_t();
    gmp.mpz_init_set_string(at, value.toString(16), 16);
    return at;
  });
  return { run: () => gmp.mpz_powm(out, b, e, m), result: () => BigInt(`0x${gmp.mpz_to_string(out, 16)}`) };
}
