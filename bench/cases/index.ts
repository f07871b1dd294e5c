import { GROUP_SCHEMES } from '../../src/catalogue.js';
import type { Case, ColdCase } from '../suite/case.js';
import { idOf } from '../suite/plan.js';
import { AGGREGATE_CASES } from './aggregates.js';
import { BBS_CASES } from './bbs.js';
import { BLIND_CASES } from './blind.js';
import { BLS_CASES } from './bls.js';
import { BUILD_CASES } from './builds.js';
import { FIELD_CASE } from './field.js';
import { FILE_CASES } from './files.js';
import { HASH_CASES } from './hashing.js';
import { KERNEL_CASES } from './kernel.js';
import { LIFE_CASES } from './life.js';
import { NATIVE_RSA_CASES } from './native-rsa.js';
import { HDMR18_CASES } from './pairing-schemes/hdmr18.js';
import { LEAKED_CASE } from './pairing-schemes/leaked.js';
import { MEMBERSHIP_CASES } from './pairing-schemes/membership.js';
import { SCALE_CASES } from './pairing-schemes/scale.js';
import { SIGNING_CASES } from './pairing-schemes/signing.js';
import { PRIVACY_PASS_CASES } from './privacy-pass.js';
import { RSA_CASES } from './rsa.js';
import { SUM_CASES } from './sums.js';
import { TPM_DAA_CASES } from './tpm-daa.js';
import { VOPRF_CASES } from './voprf.js';

const HEADLINE = new RegExp(
  [
    '^(field/multiplication|kernel/pairing|hdmr18/cold start|file-144B/verify) bls12-381$',
    `^(${GROUP_SCHEMES.join('|')}|bls)/(sign|verify) bls12-381$`,
    '^(rsa/power|cg04/sign) rsa-2048$',
    '^tessaroZhu/issue ',
    '^builds/(pairing bls12-381|power rsa-2048)$',
  ].join('|'),
);

const TUNED = [...HDMR18_CASES, ...SIGNING_CASES, ...SCALE_CASES, ...MEMBERSHIP_CASES, ...RSA_CASES];
const tuned = new Set(TUNED.map(idOf));

/** The one list of cases that every target runs. */
export const CASES: (Case | ColdCase)[] = [
  FIELD_CASE,
  ...KERNEL_CASES,
  ...BUILD_CASES,
  ...HASH_CASES,
  ...SUM_CASES,
  ...TUNED,
  // A scheme's own case, with its peers and goals, takes the place of the plain one.
  ...LIFE_CASES.filter((spec) => !tuned.has(idOf(spec))),
  ...BLIND_CASES,
  ...NATIVE_RSA_CASES,
  ...VOPRF_CASES,
  ...BLS_CASES,
  ...AGGREGATE_CASES,
  ...BBS_CASES,
  ...TPM_DAA_CASES,
  ...PRIVACY_PASS_CASES,
  LEAKED_CASE,
  ...FILE_CASES,
].map((spec) => ({ ...spec, headline: HEADLINE.test(idOf(spec)) }));
