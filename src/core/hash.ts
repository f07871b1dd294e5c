// SHA-256 and what is built on it: transcripts and RFC 9380's expand_message_xmd.
import { sha256 as nobleSha256 } from '@noble/hashes/sha2.js';
import { type Bytes, concat, EMPTY, utf8 } from './bytes.js';
import { fail } from './errors.js';
import { hostHasher } from './sha256/host.js';

type Hasher = ReturnType<typeof nobleSha256.create>;

// Making a hasher costs more than hashing a block, so all synchronous hashing resets and reuses one.
let hashers: { blank: Hasher; padded: Hasher; working: Hasher } | undefined;

/** Starts a hash, with `padded` after the block of zeros that opens b₀. Finish it before starting another. */
function start(from: 'blank' | 'padded'): Hasher {
  hashers ??= {
    blank: nobleSha256.create(),
    padded: nobleSha256.create().update(new Uint8Array(64)),
    working: nobleSha256.create(),
  };
  return hashers[from]._cloneInto(hashers.working);
}

function finish(hasher: Hasher): Bytes {
  const out = new Uint8Array(32);
  hasher.digestInto(out);
  hasher.destroy();
  return out;
}

// noble makes a view for each piece that does not fill a block, so transcripts reach it a whole block at a time.
const block = /* @__PURE__ */ new Uint8Array(64);

/** Feeds `frame(items)`, in which each item stands behind its length in 4 big-endian bytes, and then `suffix`. */
function feedFramed(hasher: Hasher, items: readonly Uint8Array[], suffix: Uint8Array = EMPTY): Hasher {
  let filled = 0;
  for (let n = 0; n <= items.length; n++) {
    const item = n < items.length ? items[n] : suffix;
    for (let i = n < items.length ? -4 : 0; i < item.length; i++) {
      block[filled++] = i < 0 ? item.length >>> (8 * ~i) : item[i];
      if (filled < block.length) continue;
      hasher.update(block);
      filled = 0;
    }
  }
  hasher.update(block.subarray(0, filled));
  block.fill(0);
  return hasher;
}

/** From this length on, the host's hash repays the cost of calling it. */
const LONG = 1024;

function hashOnHost(...parts: Uint8Array[]): Bytes | undefined {
  const hasher = hostHasher();
  for (const part of parts) hasher?.update(part);
  return hasher && new Uint8Array(hasher.digest());
}

export const sha256 = (bytes: Uint8Array): Bytes =>
  (bytes.length >= LONG && hashOnHost(bytes)) || finish(start('blank').update(bytes));

/** SHA-256 of `frame(items)`. */
export const hashItems = (items: readonly Uint8Array[]): Bytes => finish(feedFramed(start('blank'), items));

/** `expand_message_xmd` with SHA-256, for one tag and one output length of at most 8,160 bytes. */
export class Expander {
  readonly #length: number;
  /** A spare byte for the block's number, then the tag and its length. */
  readonly #numberedTag: Bytes;
  /** What follows the message in b₀. A caller who streams hashes 64 zero bytes, the message and this. */
  readonly suffix: Bytes;

  constructor(dst: Uint8Array, length: number) {
    if (dst.length === 0) fail('invalid-argument', 'the domain separation tag is empty: name your application in it');
    const tag = dst.length > 255 ? sha256(concat(utf8('H2C-OVERSIZE-DST-'), dst)) : dst;
    this.#length = length;
    this.#numberedTag = concat(Uint8Array.of(0), tag, Uint8Array.of(tag.length));
    this.suffix = concat(Uint8Array.of(length >> 8, length), this.#numberedTag);
  }

  /** Expands `prefix ‖ message`. */
  expand(message: Uint8Array, prefix: Uint8Array = EMPTY): Bytes {
    return this.fromFirstBlock(
      (message.length >= LONG && hashOnHost(new Uint8Array(64), prefix, message, this.suffix)) ||
        finish(start('padded').update(prefix).update(message).update(this.suffix)),
    );
  }

  /** Expands `frame(items)`. */
  expandItems(items: readonly Uint8Array[]): Bytes {
    return this.fromFirstBlock(finish(feedFramed(start('padded'), items, this.suffix)));
  }

  /** bᵢ = SHA-256((b₀ xor bᵢ₋₁) ‖ i ‖ tag), where b₁ takes b₀ alone. */
  fromFirstBlock(b0: Uint8Array): Bytes {
    const out = new Uint8Array(this.#length);
    const latest = new Uint8Array(32);
    for (let at = 0; at < out.length; at += 32) {
      for (let i = 0; i < 32; i++) latest[i] ^= b0[i];
      this.#numberedTag[0] = at / 32 + 1;
      start('blank').update(latest).update(this.#numberedTag).digestInto(latest);
      for (let i = 0; i < 32 && at + i < out.length; i++) out[at + i] = latest[i];
    }
    return out;
  }
}
