// The transcript hashes and point encodings of docs/format.md, on noble alone, to check the library against.
import { expand_message_xmd } from '@noble/curves/abstract/hash-to-curve.js';
import { bls12_381 } from '@noble/curves/bls12-381.js';
import { bn254 } from '@noble/curves/bn254.js';
import { bytesToNumberBE, concatBytes, numberToBytesBE } from '@noble/curves/utils.js';
import { sha256 } from '@noble/hashes/sha2.js';

const bytesOf = (item) => (typeof item === 'string' ? new TextEncoder().encode(item) : item);

export const framed = (items) =>
  concatBytes(...items.map(bytesOf).flatMap((item) => [numberToBytesBE(item.length, 4), item]));

function encodeBn254(P) {
  if (P.is0()) return Uint8Array.of(0x40, ...new Uint8Array(31));
  const { x, y } = P.toAffine();
  return numberToBytesBE(x | ((2n * y > bn254.fields.Fp.ORDER ? 3n : 2n) << 254n), 32);
}

function decodeBn254(bytes) {
  const { Fp } = bn254.fields;
  const x = BigInt.asUintN(254, bytesToNumberBE(bytes));
  const P = bn254.G1.Point.fromAffine({ x, y: Fp.sqrt(Fp.create(x ** 3n + 3n)) });
  return encodeBn254(P)[0] === bytes[0] ? P : P.negate();
}

const encodeBls12381 = (P) => (P.is0() ? Uint8Array.of(0xc0, ...new Uint8Array(47)) : P.toBytes());

const CURVES = {
  'bls12-381': {
    noble: bls12_381,
    size: 48,
    encode: encodeBls12381,
    decode: (bytes) => bls12_381.G1.Point.fromBytes(bytes),
  },
  bn254: { noble: bn254, size: 32, encode: encodeBn254, decode: decodeBn254 },
};

/** `size`, `encode` and `decode` are those of G1. An item of a hash is text, bytes or a point of G1. */
export function transcriptOf(scheme, curve) {
  const { noble, encode } = CURVES[curve];
  const { Fr } = noble.fields;
  const dst = (label) => `veilsig/v1/${scheme}/${curve}/${label}`;
  const plain = (items) => items.map((item) => (item.is0 ? encode(item) : item));
  return {
    ...CURVES[curve],
    Fr,
    Hb: (label, ...items) => sha256(framed([dst(label), ...plain(items)])),
    Hs: (label, ...items) =>
      Fr.create(bytesToNumberBE(expand_message_xmd(framed(plain(items)), dst(label), 48, sha256))),
  };
}
