import { type Bytes, textDecoder, utf8 } from './bytes.js';

/** Whole groups of three bytes, and few enough to pass as arguments. */
const PIECE = 3 * 4096;

const encodePiece = (bytes: Uint8Array): string =>
  btoa(Reflect.apply(String.fromCharCode, undefined, bytes))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '');

/** Unpadded base64url, behind an ASCII `label`. A long text is put together off the heap, which then holds it only once. */
export function toBase64(bytes: Uint8Array, label = ''): string {
  if (bytes.length <= PIECE) return label + encodePiece(bytes);
  const out = new Uint8Array(label.length + Math.ceil((bytes.length * 4) / 3));
  out.set(utf8(label));
  for (let at = 0; at < bytes.length; at += PIECE) {
    out.set(utf8(encodePiece(bytes.subarray(at, at + PIECE))), label.length + (at / 3) * 4);
  }
  return textDecoder().decode(out);
}

export function toPaddedBase64(bytes: Uint8Array): string {
  return toBase64(bytes).padEnd(4 * Math.ceil(bytes.length / 3), '=');
}

/** Reads either alphabet, with or without padding. Throws on any other text. */
export function fromBase64(text: string): Bytes {
  const binary = atob(text.replaceAll('-', '+').replaceAll('_', '/'));
  const out = new Uint8Array(binary.length);
  for (let i = 0; i < out.length; i++) out[i] = binary.charCodeAt(i);
  return out;
}
