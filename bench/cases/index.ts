import type { Case, ColdCase } from '../suite/case.js';
import { BLIND_CASES } from './blind.js';
import { BLS_CASES } from './bls.js';
import { FIELD_CASE } from './field.js';
import { FILE_CASES } from './files.js';
import { KERNEL_CASES } from './kernel.js';
import { LIFE_CASES } from './life.js';
import { HDMR18_CASES } from './pairing-schemes/hdmr18.js';
import { SCALE_CASES } from './pairing-schemes/scale.js';
import { SIGNING_CASES } from './pairing-schemes/signing.js';
import { RSA_CASES } from './rsa.js';

/** The one list of cases that every target runs. */
export const CASES: (Case | ColdCase)[] = [
  FIELD_CASE,
  ...KERNEL_CASES,
  ...HDMR18_CASES,
  ...SIGNING_CASES,
  ...SCALE_CASES,
  ...RSA_CASES,
  ...LIFE_CASES,
  ...BLIND_CASES,
  ...BLS_CASES,
  ...FILE_CASES,
];
