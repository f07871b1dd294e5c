// Public areas (TPMT_PUBLIC). A TPM derives a primary key from its hierarchy's seed and a template, and answers with that
// template, whose last field is then the public point.
import { hexToBytes } from '@noble/hashes/utils.js';
import { type Bytes, concat, EMPTY, equalBytes } from '../../../core/bytes.js';
import { Reader, struct } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import { WORD } from '../setting.js';
import { coordinates, sized } from './structures.js';

export const fromHex = (spaced: string): Bytes => hexToBytes(spaced.replaceAll(' ', ''));

/**
 * ECC, named by SHA-256. The attributes fixedTPM, fixedParent, sensitiveDataOrigin, userWithAuth, noDA, sign, and perhaps
 * restricted. No policy and no cipher. ECDAA with SHA-256, on BN P-256, with no KDF.
 */
export const daaHead = (restricted: boolean): Bytes =>
  fromHex(`0023 000b ${restricted ? '00050472' : '00040472'} 0000 0010 001a 000b 0000 0010 0010`);

export const daaTemplate = (unique: Uint8Array, restricted: boolean): Bytes =>
  concat(daaHead(restricted), sized.encode(unique), sized.encode(EMPTY));

/** Of a DAA key's template or public area. */
export const isRestricted = (area: Uint8Array): boolean => (area[5] & 1) === 1;

/** PolicySecret on the endorsement hierarchy. */
const ENDORSEMENT_POLICY = '837197674484b3f81a90cc8d46a5d724fd52d76e06520b64f2a1da1b331469aa';

/** The standard endorsement key on P-256: a restricted key that decrypts, with AES-128 in CFB mode. */
export const endorsementHead = (): Bytes =>
  fromHex(`0023 000b 000300b2 0020 ${ENDORSEMENT_POLICY} 0006 0080 0043 0010 0003 0010`);

export const endorsementTemplate = (): Bytes =>
  concat(endorsementHead(), coordinates.encode(new Uint8Array(1 + 2 * WORD)));

/** The point of a public area that must start with `head`. */
export function pointIn(area: Uint8Array, head: Uint8Array): Uint8Array {
  if (!equalBytes(new Reader(area).take(head.length), head))
    fail('malformed', 'the key has another type or other attributes');
  return struct({ coordinates }).decode(area.subarray(head.length)).coordinates;
}
