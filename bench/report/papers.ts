// Published figures, for context. Their hardware, curves and security levels all differ from ours.

export interface Published {
  work: string;
  ms: number;
  joules?: number;
  hardware: string;
  source: string;
  /** The case that does the nearest thing. */
  ours: string;
}

const LIU = { hardware: 'Snapdragon 801, Android 5', source: 'Liu, Xue, Xie, Luo and Au, table 3' };
const MANULIS = { hardware: 'HTC Desire, C (an estimate)', source: 'Manulis et al., in Potzmader et al., table 5' };

export const PUBLISHED: Published[] = [
  { work: 'BLS sign', ms: 569.5, joules: 0.824, ours: 'bls/sign bls12-381', ...LIU },
  { work: 'BLS verify', ms: 1096.3, joules: 1.271, ours: 'bls/verify bls12-381', ...LIU },
  { work: 'Paterson-Schuldt verify', ms: 887, joules: 1.033, ours: 'ps06/verify bls12-381', ...LIU },
  { work: 'Digest of 40 MB', ms: 4057.2, joules: 4.197, ours: 'file-40MB/digest bls12-381', ...LIU },
  { work: 'Boneh-Shacham sign', ms: 1211.7, ours: 'bs04/sign bls12-381', ...MANULIS },
  { work: 'Boneh-Shacham verify', ms: 2118, ours: 'bs04/verify bls12-381', ...MANULIS },
  { work: 'Camenisch-Groth sign', ms: 431.5, ours: 'cg04/sign rsa-2048', ...MANULIS },
  {
    work: 'ECC-DAA sign',
    ms: 3400,
    ours: 'ecdaa/sign bls12-381',
    hardware: 'an emulated TPM, 33 MHz ARM',
    source: 'Chen, Page and Smart, in Potzmader et al., table 5',
  },
  {
    work: 'HLCCN sign',
    ms: 27_000,
    ours: 'hlccn/sign bls12-381',
    hardware: 'ATmega128, 7.4 MHz',
    source: 'Spreitzer and Schmidt, section 4',
  },
];
