// Recycled byte arrays, so that a signature's intermediate integers and encodings are wiped and leave no garbage.
import type { Bytes } from './bytes.js';

const MOST_SPARES = 64;
/** More loans than this come from a batch or a long list, and their arrays are let go. */
const USUAL_LOANS = 1024;

const spares: Bytes[][] = [];
const lent: Bytes[] = [];
let lentCount = 0;
let depth = 0;
const spareCounts: number[] = [];

/** Zeros. Inside `recycling` they are borrowed until the outermost call returns; outside it they are the caller's. */
export function temporary(size: number): Bytes {
  if (depth === 0) return new Uint8Array(size);
  const bytes = spareCounts[size] > 0 ? spares[size][--spareCounts[size]] : new Uint8Array(size);
  lent[lentCount++] = bytes;
  return bytes;
}

/** Runs synchronous work and then wipes every `temporary` of it. Copy with `slice` what must last. */
export function recycling<T>(work: () => T): T {
  depth++;
  try {
    return work();
  } finally {
    if (--depth === 0) reclaim(0);
  }
}

/** Like `recycling`, but wipes at its own end even inside another scope: for the body of a long loop. */
export function briefly<T>(work: () => T): T {
  const mark = lentCount;
  try {
    return recycling(work);
  } finally {
    reclaim(mark);
  }
}

function reclaim(mark: number): void {
  while (lentCount > mark) {
    const bytes = lent[--lentCount].fill(0);
    spares[bytes.length] ??= [];
    spareCounts[bytes.length] ??= 0;
    if (spareCounts[bytes.length] < MOST_SPARES) spares[bytes.length][spareCounts[bytes.length]++] = bytes;
  }
  if (lent.length > mark + USUAL_LOANS) lent.length = mark;
}
