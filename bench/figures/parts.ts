// What `npm run bench:figures` measures. A part is a few of the project's own commands, and is saved as a whole.

export interface Step {
  /** A script of package.json. `bench` gives runs, and any other gives lines. */
  script: string;
  args: string[];
  /** How many lines must match each pattern. Its group `key` names the line, and its other groups are figures. */
  lines?: [count: number, pattern: RegExp][];
}

export const PAIRING_SCHEMES = ['hdmr18', 'xsgs', 'ecdaa', 'bbs04', 'hlccn', 'ps16', 'bs04'];
export const RSA_SCHEMES = ['acjt', 'cstt06', 'imsty06', 'cg04'];
export const STORES = { SQLite: 'sqlite', PostgreSQL: 'postgres', Redis: 'redis' };
export const LIVES = { SQLite: 'sqlite-life', PostgreSQL: 'postgres-life' };
export const BLIND_SCHEMES = {
  tessaroZhu: 'p256',
  blindRsa: 'rsa-2048',
  blindBls: 'bls12-381',
  blindSchnorr: 'p256',
  abeOkamoto: 'p256',
  invariableBlind: 'p256',
  fairBlind: 'p256',
};

/** A filter for cases, each given as a pattern of its whole name. */
const on = (suite: string, ...names: string[]): string => `^(${names.join('|')}) ${suite}$`;
const onBls = (...names: string[]): string => on('bls12-381', ...names);
const each = (schemes: string[], work: string): string => `(${schemes.join('|')})/(${work})`;

/** The parts `engines` and `jit` time these on both backends, and no other part times them again on those targets. */
const STUDIED = onBls('field/multiplication', 'hdmr18/sign');
const EVERYWHERE = onBls('kernel/(pairing|G[12] multiplication)', 'hdmr18/verify', 'bls/(sign|verify)');
const SCHEMES = onBls(each(PAIRING_SCHEMES.slice(1), 'sign|verify'));
const LARGE_FILE = onBls('file-40MB/sign');
const ENGINES = 'node,chromium,firefox,webkit';

/** At an effort of 1, the figures are fit to publish. `base` is a built checkout of version 0.1.0, for `catch-up`. */
export function partsAt(effort: number, base = ''): Record<string, Step[]> {
  const scaled = (full: number, least = 1): string => `${Math.max(least, Math.round(full * effort))}`;
  const bench = (target: string, filters: string[], ...more: string[]): Step => ({
    script: 'bench',
    args: ['--target', target, '--filter', filters.join('|'), '--effort', `${1.5 * effort}`, ...more],
  });
  const wasm = (target: string, ...filters: string[]): Step => bench(target, filters, '--backend', 'wasm');

  return {
    node: [wasm('node', EVERYWHERE, SCHEMES, LARGE_FILE, onBls('bls-native/verify', 'ps06/(sign|verify)'))],
    chromium: [wasm('chromium', EVERYWHERE, SCHEMES, LARGE_FILE)],
    browsers: [wasm('firefox,webkit', EVERYWHERE), wasm('chromium-wide', EVERYWHERE, onBls('hdmr18/sign'))],
    engines: [bench(ENGINES, [STUDIED], '--gc', '--window', `${Math.max(0.1, effort)}`)],
    jit: [bench(ENGINES, [STUDIED], '--jit', 'baseline,none'), bench('webkit', [STUDIED], '--jit', 'interpreter')],
    builds: [wasm(`${ENGINES},chromium-wide`, '^builds/(pairing bls12-381|power rsa-2048)$')],
    'arm-model': [
      {
        script: 'bench:arm-model',
        args: [],
        lines: [
          [
            3,
            /^(?<key>\w+): (?<instructions>\d+) instructions, cycles (?<a55>\d+) (?<n1>\d+) (?<n2>\d+) (?<v2>\d+) (?<apple>\d+)$/,
          ],
        ],
      },
    ],
    bn254: [wasm('node', on('bn254', each(PAIRING_SCHEMES.slice(0, 3), 'sign|verify')))],
    shortcuts: [
      wasm(
        'node',
        onBls('hdmr18/(sign, full precomputation|verify, batch of 256)', '(hdmr18|xsgs)/first signature'),
        onBls('ecdaa/(sign, new scope.*|verify, batch of 64)', 'bls/verifyMany(-one-key)?'),
      ),
    ],
    scale: [
      wasm(
        'node',
        onBls('hdmr18/(verify, list of 10,000|open, 100,000 members)', '(xsgs|bs04)/open by group size'),
        onBls('(ecdaa|bs04|ps16)/verify by (signature )?list length'),
      ),
    ],
    membership: [
      wasm('node,chromium', onBls('membership/((sign|verify|open), .*|catch up .*)')),
      {
        script: 'bench:bundle',
        args: [],
        lines: [[3, /^(?<key>\w+): (?<bytes>\d+) bytes gzipped, (?<above>-?\d+) above/]],
      },
    ],
    'catch-up': [
      {
        script: 'bench:catch-up',
        args: ['--base', base, scaled(4)],
        lines: [[4, /^(?<key>\w+, \w+): (?<ours>[\d.]+) ms, base (?<base>[\d.]+) ms/]],
      },
    ],
    rotation: [
      {
        script: 'bench:rotation',
        args: [scaled(100_000, 1000)],
        lines: [
          [
            1,
            /^(?<key>rotation): (?<members>\d+) members in (?<ms>[\d.]+) ms, (?<resume>[\d.]+) ms to resume, (?<reports>\d+)/,
          ],
          [1, /^(?<key>halves): (?<first>[\d.]+) ms a member, then (?<second>[\d.]+) ms/],
          [1, /^(?<key>open): (?<ms>[\d.]+) ms for 2 of 3, (?<verifications>[\d.]+)/],
        ],
      },
    ],
    semaphore: [
      {
        script: 'bench:semaphore',
        args: [scaled(5)],
        lines: [
          [4, /^(?<key>\w+, \w+): (?<ours>[\d.]+) ms, Semaphore (?<theirs>[\d.]+) ms/],
          [1, /^(?<key>artifacts): (?<bytes>\d+) bytes/],
        ],
      },
    ],
    rsa: [
      bench('node', [on('rsa-2048', each(RSA_SCHEMES, 'sign|verify'))]),
      wasm('node,chromium', on('rsa-2048', 'rsa/power')),
      wasm('node', on('rsa-2048', each(RSA_SCHEMES, 'revoke'))),
    ],
    blind: [wasm('node', `^${each(Object.keys(BLIND_SCHEMES), 'issue|verify')} `, '^blindRsa/sign ')],
    voprf: [
      bench('node', [on('p384', 'voprf/\\w+')]),
      wasm('node', on('p384', 'voprf/.*, batch of 16')),
      wasm('chromium', '^voprf/'),
    ],
    'privacy-pass': [
      bench('node,chromium', ['^privacyPass/'], '--backend', 'wasm', '--effort', `${0.8 * effort}`),
      {
        script: 'bench:bundle',
        args: [],
        lines: [[2, /^(?<key>type \d): (?<bytes>\d+) bytes gzipped, (?<stored>\d+)/]],
      },
    ],
    'many-keys': [
      wasm(
        'node,chromium',
        on('(bls12-381|bn254)', 'kernel/sum of 512 points'),
        onBls('bls/keyset, .*', 'ecdaa/verify, 1,000 leaked keys'),
      ),
    ],
    bbs: [wasm('node,chromium', onBls('bbs/(prove|verifyProof|pseudonyms)'))],
    'bbs-long': [wasm('node,chromium', onBls('bbs/.*, each of 1,000 messages'))],
    'bbs-peers': [
      {
        script: 'bench:bbs',
        args: ['--effort', `${effort}`],
        lines: [
          [4, /^(?<key>\w+): (?<bytes>\d+) bytes/],
          [
            10,
            /^(?<key>\w+, \w+): (?<ours>[\d.]+) ms, MATTR (?<mattr>[\d.]+) .* Dock (?<dock>[\d.]+) .* digitalbazaar (?<digitalbazaar>[\d.]+)/,
          ],
          [3, /^(?<key>credential, \w+): (?<ours>[\d.]+) ms, original (?<original>[\d.]+)/],
        ],
      },
    ],
    'tpm-daa': [
      wasm('node,chromium', '^tpm-daa/'),
      {
        script: 'bench:tpm',
        args: [scaled(500, 10)],
        lines: [[4, /^(?<key>\w+, \w+ scope): host (?<host>[\d.]+) ms, TPM (?<tpm>[\d.]+) ms/]],
      },
    ],
    sums: [wasm('node,chromium', '^msm/', '^kernel/hash to G1 ')],
    ffjavascript: [wasm('node', '^ffjavascript/(pairing|(16|256|4096) terms) ', '^ffjavascript/65536 terms bn254$')],
    'native-rsa': [wasm('node', '^blindRsa-native/sign ')],
    memory: [
      {
        script: 'bench:garbage',
        args: ['^(hdmr18|xsgs|ecdaa|bls|cg04)/(sign|verify) (bls12-381|rsa-2048)$'],
        lines: [[10, /^(?<key>\w+\/\w+) \S+ +(?<heap>[\d.]+) \+ (?<buffers>[\d.]+)/]],
      },
      { script: 'bench:memory', args: [], lines: [[3, /^signing 400 MB from a (?<key>.+) adds (?<MiB>[\d.]+) MiB/]] },
    ],
    'start-up': [
      {
        script: 'bench:startup',
        args: ['--runs', scaled(10)],
        lines: [
          [26, /^(?<key>.+): best (?<ms>[\d.]+) ms/],
          [9, /^(?<key>\w+): downloads (?<bytes>\d+) bytes/],
        ],
      },
    ],
    workers: [
      {
        script: 'bench:workers',
        args: ['2', scaled(4)],
        lines: [[4, /^(?<key>.+): (?<alone>[\d.]+) ms on one thread, (?<pooled>[\d.]+) ms in 2 workers/]],
      },
    ],
    ...Object.fromEntries(
      Object.values(STORES).map((store): [string, Step[]] => [
        store,
        [
          {
            script: 'bench:service',
            args: ['rate', '--store', store, '--reports', scaled(1024, 16)],
            lines: [
              [1, /^ +(?<key>rate): (?<perSecond>\d+)\/s on (?<cores>\d+) cores, .* ratio (?<ratio>[\d.]+)/],
              [1, /^ +(?<key>processor): (?<ms>[\d.]+) ms/],
              [1, /^ +(?<key>size): (?<member>\d+) bytes a member, (?<message>\d+) a message/],
            ],
          },
        ],
      ]),
    ),
    ...Object.fromEntries(
      Object.values(LIVES).map((part): [string, Step[]] => [
        part,
        [
          {
            script: 'bench:service',
            args: ['life', '--store', part.replace('-life', ''), '--members', scaled(5000, 40)],
            lines: [
              [1, /^ +(?<count>\d+) (?<key>reports) of (?<members>\d+) members are kept once .* (?<cheats>\d+) cheats/],
              [1, /^ +(?<count>\d+) members joined (?<key>again)/],
            ],
          },
        ],
      ]),
    ),
    resident: [
      {
        script: 'bench:service',
        args: ['memory', '--requests', scaled(40_000, 100)],
        lines: [
          [
            1,
            /^ +(?<key>memory): (?<requests>\d+) requests, MB by quarter \d+ (?<second>\d+) (?<third>\d+) (?<last>\d+)/,
          ],
        ],
      },
    ],
    crowd: [
      {
        script: 'bench:service',
        args: ['scale', '--crowd', scaled(50_000, 500)],
        lines: [
          [7, /^ +(?<key>\w+): (?<small>[\d.]+) ms, then (?<large>[\d.]+) ms/],
          [1, /^ +(?<key>size): (?<small>\d+), then (?<large>\d+)/],
          [1, /^ +(?<key>download): (?<small>\d+) bytes, then (?<large>\d+) bytes after (?<revoked>\d+)/],
        ],
      },
    ],
    revocation: [
      {
        script: 'bench:service',
        args: ['methods'],
        lines: [
          [
            10,
            /^ +(?<key>\w+, [a-z ]*[a-z]) +(?<revoke>[\d.]+) +(?:(?<refresh>[\d.]+) +)?(?<update>[\d.]+) +(?<keyBytes>-?\d+) .* (?<first>\d+) → (?<last>\d+)$/,
          ],
        ],
      },
    ],
  };
}
