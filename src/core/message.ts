import type { Bytes } from './bytes.js';
import { sha256 } from './hash.js';
import { type Data, dataView } from './input.js';

/** The SHA-256 of a message, from `digest`. It stands for that message wherever one is signed or verified. */
export class Digest {
  readonly #hash: Bytes;

  constructor(hash: Bytes) {
    this.#hash = hash;
  }

  /** A copy of the 32 bytes. Passed as a message, they are another message. */
  get bytes(): Bytes {
    return this.#hash.slice();
  }
}

/** What is signed: data, or the `digest` of data. */
export type Message = Data | Digest;

/** `mh` of the transcripts. */
export const messageHash = (message: unknown): Bytes =>
  message instanceof Digest ? message.bytes : sha256(dataView(message, 'the message'));
