import { type Bytes, concat, EMPTY } from '../core/bytes.js';
import { temporary } from '../core/scratch.js';
import { type Expander, numberedTag } from './expander.js';
import { hashOnHost, LONG } from './host.js';
import { sha256 } from './sha256.js';
import { feed, feedByte, feedPrefixed, finish, start, starter } from './sha256-blocks.js';

/** The block of zeros that opens b₀. */
export const Z_PAD = /* @__PURE__ */ new Uint8Array(64);
const startPadded = /* @__PURE__ */ starter(Z_PAD);
const latest = /* @__PURE__ */ new Uint8Array(32);

/** `expand_message_xmd` with SHA-256, for one tag and one output length of at most 8,160 bytes. */
export class Sha256Xmd implements Expander {
  readonly #length: number;
  readonly #numberedTag: Bytes;
  /** What follows the message in b₀. A caller who streams hashes `Z_PAD`, the message and this. */
  readonly suffix: Bytes;

  constructor(dst: Uint8Array, length: number) {
    this.#length = length;
    this.#numberedTag = numberedTag(dst, sha256);
    this.suffix = concat(Uint8Array.of(length >> 8, length), this.#numberedTag);
  }

  expand(message: Uint8Array, prefix: Uint8Array = EMPTY): Bytes {
    return this.fromFirstBlock(
      (message.length >= LONG && hashOnHost(Z_PAD, prefix, message, this.suffix)) ||
        finish(startPadded().update(prefix).update(message).update(this.suffix)),
    );
  }

  expandItems(items: readonly Uint8Array[]): Bytes {
    const b0 = finish(feed(feedPrefixed(startPadded(), items), this.suffix), temporary(32));
    return this.fromFirstBlock(b0, temporary(this.#length));
  }

  /** bᵢ = SHA-256((b₀ xor bᵢ₋₁) ‖ i ‖ tag), where b₁ takes b₀ alone. */
  fromFirstBlock(b0: Uint8Array, out = new Uint8Array(this.#length)): Bytes {
    for (let at = 0; at < out.length; at += 32) {
      const hasher = start();
      for (let i = 0; i < 32; i++) feedByte(hasher, at === 0 ? b0[i] : b0[i] ^ latest[i]);
      this.#numberedTag[0] = at / 32 + 1;
      finish(feed(hasher, this.#numberedTag), latest);
      for (let i = 0; i < 32 && at + i < out.length; i++) out[at + i] = latest[i];
    }
    latest.fill(0);
    return out;
  }
}
