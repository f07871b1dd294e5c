import { sha384 as noble } from '@noble/hashes/sha2.js';
import { type Bytes, concat, EMPTY, join } from '../core/bytes.js';
import { blob } from '../core/codec.js';
import { type Expander, numberedTag } from './expander.js';
import { restarter } from './restart.js';

const SIZE = 48;
const start = /* @__PURE__ */ restarter(() => noble.create());
/** After the block of zeros that opens b₀. */
const startPadded = /* @__PURE__ */ restarter(() => noble.create().update(new Uint8Array(128)));

export const sha384 = (bytes: Uint8Array): Bytes => start().update(bytes).digest() as Bytes;

/** `expand_message_xmd` with SHA-384, for one tag and one output length of at most 12,240 bytes. */
export class Sha384Xmd implements Expander {
  readonly #length: number;
  readonly #numberedTag: Bytes;
  /** What follows the message in b₀. */
  readonly #suffix: Bytes;

  constructor(dst: Uint8Array, length: number) {
    this.#length = length;
    this.#numberedTag = numberedTag(dst, sha384);
    this.#suffix = concat(Uint8Array.of(length >> 8, length), this.#numberedTag);
  }

  /** bᵢ = SHA-384((b₀ xor bᵢ₋₁) ‖ i ‖ tag), where b₁ takes b₀ alone. */
  expand(message: Uint8Array, prefix: Uint8Array = EMPTY): Bytes {
    const b0 = startPadded().update(prefix).update(message).update(this.#suffix).digest();
    const out = new Uint8Array(this.#length);
    const latest = new Uint8Array(SIZE);
    for (let at = 0; at < out.length; at += SIZE) {
      for (let i = 0; i < SIZE; i++) latest[i] ^= b0[i];
      this.#numberedTag[0] = at / SIZE + 1;
      const hasher = start().update(latest).update(this.#numberedTag);
      hasher.digestInto(latest);
      hasher.destroy();
      for (let i = 0; i < SIZE && at + i < out.length; i++) out[at + i] = latest[i];
    }
    b0.fill(0);
    latest.fill(0);
    return out;
  }

  expandItems(items: readonly Uint8Array[]): Bytes {
    return this.expand(join(items.map(blob.encode)));
  }
}
