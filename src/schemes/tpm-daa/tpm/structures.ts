// The types of a TPM 2.0's commands and responses. Integers are big-endian.
import { type Bytes, concat } from '../../../core/bytes.js';
import { type Delimited, struct } from '../../../core/codec.js';
import { fail } from '../../../core/errors.js';
import { lp } from '../../../formats/short.js';
import { POINT_SIZE, UNCOMPRESSED, WORD } from '../setting.js';

/** A TPM2B: bytes behind their length. */
export const sized = lp;

/** A TPM may leave out an integer's leading zeros. */
export function padded(integer: Uint8Array): Bytes {
  if (integer.length > WORD) fail('malformed', `an integer has ${integer.length} bytes, where at most ${WORD} fit`);
  return concat(new Uint8Array(WORD - integer.length), integer);
}

/** A TPMS_ECC_POINT, as 04 ‖ x ‖ y. Nothing here checks that it is on a curve. */
export const coordinates: Delimited<Uint8Array> = {
  encode: (point) =>
    concat(sized.encode(point.subarray(1, 1 + WORD)), sized.encode(point.subarray(1 + WORD, POINT_SIZE))),
  read: (reader) => concat(Uint8Array.of(UNCOMPRESSED), padded(sized.read(reader)), padded(sized.read(reader))),
};

/** A TPM2B_ECC_POINT. */
export const point: Delimited<Uint8Array> = {
  encode: (value) => sized.encode(coordinates.encode(value)),
  read: (reader) => struct({ coordinates }).decode(sized.read(reader)).coordinates,
};
