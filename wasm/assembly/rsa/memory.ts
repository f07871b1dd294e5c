// The kernel's memory: a stack that one call of the binding fills and `wipe` clears. Above its top all is zero.

const BOTTOM: usize = (__heap_base + 63) & ~63;
let top: usize = BOTTOM;

/** Zeros, aligned to a cache line. */
export function allocate(bytes: i32): usize {
  const at = top;
  top += (bytes + 63) & ~63;
  if (top > (<usize>memory.size()) << 16) unreachable();
  return at;
}

export function wipe(): void {
  memory.fill(BOTTOM, 0, top - BOTTOM);
  top = BOTTOM;
}
