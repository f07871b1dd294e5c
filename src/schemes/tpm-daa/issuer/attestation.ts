// What `invite` is told of a TPM.
import { equalBytes } from '../../../core/bytes.js';
import { fail, naming } from '../../../core/errors.js';
import { headerlessBytes } from '../../../formats/headerless.js';
import type { TpmInviteOptions } from '../api.js';
import { POINT_SIZE, type Setting, UNCOMPRESSED } from '../setting.js';
import { daaHead, fromHex, isRestricted, pointIn } from '../tpm/templates.js';

export interface Attestation {
  /** The DAA key's public area. Its attributes say that f was made in the TPM and cannot leave it. */
  readonly area: Uint8Array;
  readonly Q: Uint8Array;
  readonly endorsementKey: Uint8Array;
}

/** What precedes the point in a certificate's SubjectPublicKeyInfo for P-256. */
const SPKI_HEAD = '3059 3013 0607 2a8648ce3d0201 0608 2a8648ce3d030107 034200';

function endorsementKeyOf(value: unknown): Uint8Array {
  const bytes = headerlessBytes(value, 'endorsementKey');
  const [head, point] = [bytes.subarray(0, -POINT_SIZE), bytes.subarray(-POINT_SIZE)];
  const isPoint = point.length === POINT_SIZE && point[0] === UNCOMPRESSED;
  if (isPoint && (head.length === 0 || equalBytes(head, fromHex(SPKI_HEAD)))) return point;
  return fail(
    'malformed',
    'the endorsementKey must be on P-256, as 04 ‖ x ‖ y or SPKI in DER. An RSA key does not work',
  );
}

/** Naming either option asks for attestation, so that a request body and a look-up which give nothing cannot switch it off. */
export function attestationOf({ Point }: Setting, options: TpmInviteOptions): Attestation | undefined {
  if (!('tpmKey' in options || 'endorsementKey' in options)) return undefined;
  const { tpmKey, endorsementKey } = options;
  if (tpmKey === undefined || endorsementKey === undefined) {
    const missing = tpmKey === undefined ? 'tpmKey' : 'endorsementKey';
    fail('invalid-argument', `attestation needs both tpmKey and endorsementKey, but ${missing} is undefined`);
  }
  const area = headerlessBytes(tpmKey, 'tpmKey');
  const Q = naming('tpmKey', () => Point.encode(Point.decode(pointIn(area, daaHead(isRestricted(area))))));
  return { area, Q, endorsementKey: endorsementKeyOf(endorsementKey) };
}
