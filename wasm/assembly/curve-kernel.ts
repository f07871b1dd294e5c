// The module of a curve without a pairing. Outputs come first among the arguments. The group operations are generic, and
// the generator lists their instances for each group.

export { TABLE_WIDTH } from './curve/fixed';
export { ARENA, INPUT, INPUT_SIZE, IO, staticEnd, wipeWork } from './curve/memory';
export {
  scalarAdd,
  scalarDecode,
  scalarEncode,
  scalarEquals,
  scalarInvert,
  scalarMul,
  scalarReduce,
  scalarRespond,
  scalarSub,
} from './field/scalar';
export * from './generated/groups';
// For the benchmark of one field multiplication.
export { limbsMul as fieldMul } from './generated/limbs';
