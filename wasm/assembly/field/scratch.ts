/**
 * Temporaries. Each place in the code that asks for one gets its own fixed address, so nothing is allocated and no
 * routine may call itself. The binding resets them all after each operation.
 */
@unmanaged
@final
export class Scratch {
  /** An element of Fp or Fp2. */
  @inline static of<F>(): F {
    return changetype<F>(memory.data(offsetof<F>(), 16));
  }

  /** Element i of a run that starts at `first`. */
  @inline static nth<F>(first: F, i: i32): F {
    return changetype<F>(changetype<usize>(first) + <usize>i * offsetof<F>());
  }
}
