import { sha256 } from '@noble/hashes/sha2.js';
import { Digest } from './message.js';
import { readSource, type Source } from './source.js';
import type { Task } from './task.js';

/** Hashes a message of any size in constant memory. Signing the result is the same as signing the message. */
export async function digest(source: Source, options?: Task): Promise<Digest> {
  const hasher = sha256.create();
  await readSource(source, (piece) => hasher.update(piece), options);
  return new Digest(hasher.digest());
}
