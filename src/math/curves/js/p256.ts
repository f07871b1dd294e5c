import { p256, p256_hasher } from '@noble/curves/nist.js';
import type { CurveSpec, PlainCurve } from '../groups.js';
import { jsPlainCurve, nobleMap } from './curve.js';

export const create = (spec: CurveSpec): PlainCurve => jsPlainCurve(spec, p256.Point, nobleMap(p256_hasher));
