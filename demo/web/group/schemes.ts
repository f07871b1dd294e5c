// What each group scheme can do, which decides what the page offers.

export interface Traits {
  family: keyof typeof SUITES;
  nickname: string;
  summary: string;
  opens: boolean;
  links?: 'tags' | 'linker';
  revokes: 'list' | 'update' | 'refresh' | 'signature' | 'leak';
  experimental?: boolean;
}

/** The first of each family is the page's default. */
export const SUITES = {
  pairing: { 'bls12-381': 'BLS12-381', bn254: 'BN254 (weaker)' },
  rsa: { 2048: '2048 bits (weaker)', 3072: '3072 bits' },
};

const pairing = { family: 'pairing', opens: true } as const;
const rsa = { family: 'rsa', opens: true, experimental: true } as const;

const TRAITS = {
  hdmr18: {
    ...pairing,
    nickname: 'lightest',
    summary: 'The lightest signer. Members must trust the issuer, who hands out their keys.',
    revokes: 'list',
  },
  xsgs: {
    ...pairing,
    nickname: 'strongest',
    summary: 'Only the opener can unmask, and no authority can frame a member.',
    revokes: 'update',
  },
  ecdaa: {
    ...pairing,
    nickname: 'nobody opens',
    summary: 'Nobody can unmask a signer, but a second vote in one poll shows.',
    opens: false,
    links: 'tags',
    revokes: 'signature',
  },
  ps16: {
    ...pairing,
    nickname: 'shortest',
    summary: 'The shortest signature. Opening is slow in a large group.',
    revokes: 'refresh',
  },
  bbs04: {
    ...pairing,
    nickname: 'best known',
    summary: 'The best-known scheme. It offers what xsgs does, with a weaker proof.',
    revokes: 'update',
  },
  hlccn: {
    ...pairing,
    nickname: 'with a linker',
    summary: 'Adds a linker, who learns which signatures share an author, and not who that is.',
    links: 'linker',
    revokes: 'update',
    experimental: true,
  },
  bs04: {
    ...pairing,
    nickname: 'classic list',
    summary: 'The classic scheme with a revocation list. Members must trust the issuer and the opener.',
    revokes: 'list',
    experimental: true,
  },
  cg04: { ...rsa, nickname: 'fastest', summary: 'The fastest and smallest without pairings.', revokes: 'update' },
  imsty06: {
    ...rsa,
    nickname: 'opener alone',
    summary: 'No pairings, and only the opener can unmask.',
    revokes: 'update',
  },
  acjt: {
    ...rsa,
    nickname: 'classic',
    summary: 'The classic scheme without pairings. Joining is slow.',
    revokes: 'refresh',
  },
  cstt06: {
    ...rsa,
    nickname: 'nobody opens',
    summary: 'The list signature: nobody can unmask, and a member has one tag in each scope.',
    opens: false,
    links: 'tags',
    revokes: 'leak',
  },
} satisfies Record<string, Traits>;

export type SchemeName = keyof typeof TRAITS;

export const SCHEMES: Record<SchemeName, Traits> = TRAITS;
