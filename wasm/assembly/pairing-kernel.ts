// The module of a pairing-friendly curve.
import { MILLER_LENGTH } from './generated/constants';
import { PREPARED_LINE_SIZE } from './pairing/lines';

export { multiplyInLockstep } from './curve/lockstep';
export { searchFinishVartime, searchRowVartime, searchStartVartime } from './curve/search';
export * from './curve-kernel';
export { finalExponentiation, millerLoop, PAIR_HEAD, PAIR_SIZE } from './pairing/ate';
export { checkByLines, computeLines, prepareLines } from './pairing/lines';

export const PREPARED_SIZE: usize = PREPARED_LINE_SIZE * MILLER_LENGTH;
