// The four bytes in front of every value: version, scheme, suite, kind. Codes are part of the stored format
// (docs/format.md): add to these tables, and never renumber them.
import type { Bytes } from '../core/bytes.js';
import { fail } from '../core/errors.js';

const VERSION = 1;
export const HEADER_SIZE = 4;

const SCHEMES = {
  hdmr18: 1,
  bbs04: 2,
  bs04: 3,
  xsgs: 4,
  hlccn: 5,
  ps16: 6,
  ecdaa: 7,
  acjt: 8,
  cstt06: 9,
  imsty06: 10,
  cg04: 11,
  ps06: 12,
  membership: 13,
  'tpm-daa': 14,
  'tessaro-zhu': 16,
  'blind-schnorr': 17,
  'abe-okamoto': 18,
  'invariable-blind': 19,
  'fair-blind': 20,
  'blind-bls': 21,
  'blind-rsa-pss-randomized': 22,
  'blind-rsa-psszero-randomized': 23,
  'blind-rsa-pss-deterministic': 24,
  'blind-rsa-psszero-deterministic': 25,
} as const;

/** Each suite's code, and the factory option that selects it. */
const SUITES = {
  'bls12-381': { code: 1, option: "curve: 'bls12-381'" },
  bn254: { code: 2, option: "curve: 'bn254'" },
  p256: { code: 3, option: "curve: 'p256'" },
  'rsa-2048': { code: 4, option: 'bits: 2048' },
  'rsa-3072': { code: 5, option: 'bits: 3072' },
  'rsa-4096': { code: 6, option: 'bits: 4096' },
  'bn-p256': { code: 7, option: "curve: 'bn-p256'" },
} as const;

/** `secret`: whoever reads it gains a power. `noChecksum`: it has no checksum, since a proof covers every byte. */
const KINDS = {
  'group-key': { code: 1 },
  'issuer-key': { code: 2, secret: true },
  'opener-key': { code: 3, secret: true },
  'member-key': { code: 4, secret: true },
  signature: { code: 5, noChecksum: true },
  invitation: { code: 6, secret: true },
  'join-request': { code: 7, secret: true },
  'pending-join': { code: 8, secret: true },
  'join-response': { code: 9, secret: true },
  'opening-proof': { code: 10, noChecksum: true },
  record: { code: 11 },
  refresh: { code: 12, secret: true },
  opener: { code: 13 },
  'linker-key': { code: 14, secret: true },
  'public-key': { code: 15 },
  'secret-key': { code: 16, secret: true },
  'master-key': { code: 17, secret: true },
  revision: { code: 18 },
  'share-key': { code: 19, secret: true },
  'opening-share': { code: 20, secret: true },
  'root-key': { code: 21, secret: true },
  'recovery-key': { code: 22, secret: true },
  roster: { code: 23 },
  deal: { code: 24 },
  confirmation: { code: 25 },
  committee: { code: 26 },
  'blind-request': { code: 32 },
  'blind-commitment': { code: 33 },
  'blind-challenge': { code: 34 },
  'blind-response': { code: 35, noChecksum: true },
  'blind-state': { code: 36, secret: true },
  'enrolment-request': { code: 37, noChecksum: true },
  'enrolment-response': { code: 38 },
  'pending-enrolment': { code: 39, secret: true },
  'alias-opening': { code: 40, secret: true },
  'alias-handle': { code: 41 },
  'trustee-key': { code: 42, secret: true },
  trustee: { code: 43 },
  'issuance-record': { code: 44 },
  'trace-proof': { code: 45, noChecksum: true },
  ticket: { code: 48, noChecksum: true },
} as const;

export type SchemeName = keyof typeof SCHEMES;
export type SuiteName = keyof typeof SUITES;
export type Kind = keyof typeof KINDS;

export interface Header {
  scheme: SchemeName;
  suite: SuiteName;
  kind: Kind;
}

export const isSecret = (kind: Kind): boolean => 'secret' in KINDS[kind];
export const hasChecksum = (kind: Kind): boolean => !('noChecksum' in KINDS[kind]);
export const optionFor = (suite: SuiteName): string => SUITES[suite].option;

export const encodeHeader = ({ scheme, suite, kind }: Header): Bytes =>
  Uint8Array.of(VERSION, SCHEMES[scheme], SUITES[suite].code, KINDS[kind].code);

function nameOf<Name extends string>(table: Record<Name, number | { code: number }>, code: number): Name | undefined {
  for (const name in table) {
    const entry: number | { code: number } = table[name];
    if ((typeof entry === 'number' ? entry : entry.code) === code) return name;
  }
  return undefined;
}

const unknown = (what: string, code: number): never =>
  fail('malformed', `the header names an unknown ${what} (${code}): the value is damaged or from a later release`);

export function decodeHeader(bytes: Uint8Array): Header {
  if (bytes.length < HEADER_SIZE) {
    fail('malformed', `expected a veilsig value, which starts with a 4-byte header, but got ${bytes.length} bytes`);
  }
  const scheme = nameOf(SCHEMES, bytes[1]);
  const suite = nameOf(SUITES, bytes[2]);
  const kind = nameOf(KINDS, bytes[3]);
  if (bytes[0] !== VERSION) {
    if (!scheme) fail('malformed', 'this is not a veilsig value: it does not start with a header');
    fail('unsupported-version', `expected format version ${VERSION} but got ${bytes[0]}: upgrade veilsig to read it`);
  }
  return {
    scheme: scheme ?? unknown('scheme', bytes[1]),
    suite: suite ?? unknown('suite', bytes[2]),
    kind: kind ?? unknown('kind', bytes[3]),
  };
}
