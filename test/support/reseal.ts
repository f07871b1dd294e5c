import { createHash } from 'node:crypto';

/** A copy of a value with its final checksum made right, as someone who alters it on purpose would. */
export function resealed(bytes) {
  const copy = new Uint8Array(bytes);
  copy.set(createHash('sha256').update(copy.subarray(0, -4)).digest().subarray(0, 4), copy.length - 4);
  return copy;
}
