import { p384, p384_hasher } from '@noble/curves/nist.js';
import type { CurveSpec, PlainCurve } from '../groups.js';
import { jsPlainCurve, nobleMap } from './curve.js';

export const create = (spec: CurveSpec): PlainCurve => jsPlainCurve(spec, p384.Point, nobleMap(p384_hasher));
