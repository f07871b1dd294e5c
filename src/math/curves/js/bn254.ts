import { bn254 } from '@noble/curves/bn254.js';
import type { Pairing, PairingSpec } from '../groups.js';
import { bnPairing } from './bn.js';

export const create = (spec: PairingSpec): Pairing => bnPairing(spec, bn254, 4965661367192848881n, { c0: 9n, c1: 1n });
