// Every table of figures, by page and by the name in its marker.
import { digits, duration } from '../report/text.js';
import { medianOf } from '../suite/statistics.js';
import { BBS, BBS_CREDENTIAL } from './bbs.js';
import { BUILD_TABLES } from './builds.js';
import {
  against,
  type Cell,
  engine,
  milliseconds,
  named,
  ratio,
  rowsOf,
  size,
  type Table,
  time,
  times,
  value,
} from './cells.js';
import { MANY_KEYS } from './many-keys.js';
import { MEMBERSHIP } from './membership.js';
import { BLIND_SCHEMES, LIVES, PAIRING_SCHEMES, RSA_SCHEMES, STORES } from './parts.js';
import { PRIVACY_PASS } from './privacy-pass.js';
import type { Reader } from './reader.js';
import { SUMS } from './sums.js';
import { TPM_DAA } from './tpm-daa.js';
import { VOPRF } from './voprf.js';

const MAIN = ['node', 'chromium'];
const ENGINES = [...MAIN, 'firefox', 'webkit'];
const WORK = ['sign', 'verify'];

const distinct = (texts: string[]): string => [...new Set(texts)].join(' and ');

const HEADLINE: Table = {
  rows: [
    ['BLS12-381', ...MAIN.map(engine)],
    ...rowsOf(
      {
        Pairing: 'kernel/pairing',
        '`hdmr18` sign': 'hdmr18/sign',
        '`hdmr18` verify': 'hdmr18/verify',
        '`xsgs` sign': 'xsgs/sign',
        '`xsgs` verify': 'xsgs/verify',
        'BLS verify': 'bls/verify',
      },
      (id) => MAIN.map((place) => against(place, id)),
    ),
  ],
  caption: (report) =>
    `Each cell is our time on one core (${report.part('node').machine.split(',')[0]}), and how many times as long the fastest
wasm peer takes: mcl-wasm at its best settings or, for BLS, bls-eth-wasm if faster. [Performance](docs/performance.md) has the
method and all other figures.`,
};

function conditions(report: Reader): string {
  const parts = report.parts(Object.values(LIVES)); // those time nothing
  const cases = report.yardsticks();
  return [
    `Measured on ${distinct(parts.map(({ date }) => date.slice(0, 10)))}: ${distinct(parts.map(({ machine }) => machine))}.`,
    `The engines were ${ENGINES.map((place) => report.engine(place)).join(', ')}.`,
    `Between the parts of the run, other programs kept at most ${Math.max(...parts.map(({ otherLoad }) => otherLoad)).toFixed(2)} cores busy.`,
    `A fixed loop was timed in turns with each case, and its mean was typically ${medianOf(cases.map(({ mean, min }) => mean / min)).toFixed(2)} times its fastest batch.`,
  ].join('\n');
}

const startUpTime = (line: string): Cell => value('start-up', line, 'ms', milliseconds);
const startUp = (name: string, lap: string): Cell[] => [
  ...[`Node, ${name}, as installed`, `Node, ${name}, bundled`, `Chromium, ${name}, bundled`].map((line) =>
    startUpTime(line + lap),
  ),
  name === 'hdmr18' ? startUpTime(`Chromium throttled, ${name}, bundled${lap}`) : '',
];
const mclStartUp = (way: string): Cell[] =>
  ['Node', '', 'Chromium', 'Chromium throttled'].map((host) => host && startUpTime(`${host}, mcl-wasm, ${way}`));

const PERFORMANCE: Record<string, Table> = {
  conditions: { rows: [], caption: conditions },
  engines: {
    rows: [
      ['', ...ENGINES.map(engine), 'Chromium, wide'],
      ...rowsOf(
        {
          Pairing: 'kernel/pairing',
          'G1 multiplication': 'kernel/G1 multiplication',
          'G2 multiplication': 'kernel/G2 multiplication',
          '`hdmr18` sign': 'hdmr18/sign',
          '`hdmr18` verify': 'hdmr18/verify',
          'BLS sign': 'bls/sign',
          'BLS verify': 'bls/verify',
        },
        (id) => [...ENGINES, 'chromium-wide'].map((place) => against(place, id)),
      ),
    ],
    caption: (report) =>
      `Without the added tables, mcl-wasm's \`hdmr18\` signature takes ${ratio('node', 'hdmr18/sign', 'mcl-wasm')(report)} our time in Node.
Native blst verifies a BLS signature in ${ratio('node', 'bls-native/verify')(report)} our time.`,
  },
  schemes: {
    rows: [
      ['', 'Sign, Node', 'Verify, Node', 'Sign, Chromium', 'Verify, Chromium'],
      ...rowsOf(named(PAIRING_SCHEMES), (name) =>
        MAIN.flatMap((place) => WORK.map((work) => against(place, `${name}/${work}`))),
      ),
      ...PAIRING_SCHEMES.slice(0, 3).map((name) => [
        `\`${name}\` on BN254`,
        ...WORK.map((work) => against('node', `${name}/${work} bn254`)),
      ]),
    ],
  },
  ...MEMBERSHIP,
  shortcuts: {
    rows: [
      ['', 'Each signature', 'Against'],
      ["`hdmr18`, a new signer's first", time('node', 'hdmr18/first signature')],
      ["`xsgs`, a new signer's first", time('node', 'xsgs/first signature')],
      ['`hdmr18` sign with a coupon', against('node', 'hdmr18/sign, full precomputation', 'wasm: plain'), 'our `sign`'],
      ['`ecdaa` sign, new scope', against('node', 'ecdaa/sign, new scope'), 'mcl-wasm'],
      ['The same with a partial coupon', against('node', 'ecdaa/sign, new scope, partial precomputation'), 'mcl-wasm'],
      ['`hdmr18` `verifyMany` of 256', against('node', 'hdmr18/verify, batch of 256', 'wasm: plain'), 'our `verify`'],
      ['`ecdaa` `verifyMany` of 64', against('node', 'ecdaa/verify, batch of 64'), 'mcl-wasm'],
      [
        'BLS `verifyMany` of 128, one key',
        against('node', 'bls/verifyMany-one-key', 'wasm: one by one'),
        'our `verify`',
      ],
      ['The same under 128 keys', against('node', 'bls/verifyMany', 'wasm: one by one'), 'our `verify`'],
    ],
  },
  opening: {
    rows: [
      ['Open the last member', 'Of 10,000', 'Of 100,000'],
      ...rowsOf(named(['xsgs', 'bs04']), (name) => [time('node', `${name}/open by group size`, 'wasm: 10000 members')]),
      [
        '`hdmr18`',
        (report) => duration(1e4 * report.time('node', 'hdmr18/open, 100,000 members', 'wasm: a tenth')),
        (report) => duration(1e5 * report.time('node', 'hdmr18/open, 100,000 members')),
      ],
    ],
    caption: (report) =>
      `One mcl-wasm multiplication for each member would take ${ratio('node', 'hdmr18/open, 100,000 members')(report)} the time of \`hdmr18\`'s longer scan.`,
  },
  rsa: {
    rows: [
      ['2048 bits', 'Sign', 'Verify', 'Sign with a coupon', 'Revoke'],
      ...rowsOf(named(RSA_SCHEMES), (name) => [
        ...WORK.map((work) => against('node', `${name}/${work} rsa-2048`, 'js')),
        time('node', `${name}/sign rsa-2048`, 'wasm: precomputed'),
        time('node', `${name}/revoke rsa-2048`),
      ]),
    ],
  },
  power: {
    rows: [
      ['2048 bits', ...MAIN.map(engine)],
      ['Any base', ...MAIN.map((place) => against(place, 'rsa/power rsa-2048'))],
      ['A fixed base, by its table', ...MAIN.map((place) => time(place, 'rsa/power rsa-2048', 'wasm: comb'))],
    ],
  },
  blind: {
    rows: [
      ['', 'Suite', 'Issue', 'Verify'],
      ...Object.entries(BLIND_SCHEMES).map(([name, suite]) => [
        `\`${name}\``,
        suite,
        ...['issue', 'verify'].map((work) => time('node', `${name}/${work} ${suite}`)),
      ]),
    ],
    caption: (report) =>
      `For the signer's step of \`blindRsa\`, blindrsa-ts takes ${ratio('node', 'blindRsa/sign rsa-2048')(report)} our time.`,
  },
  ...MANY_KEYS,
  ...SUMS,
  voprf: VOPRF,
  ...PRIVACY_PASS,
  ...BBS,
  files: {
    rows: [
      ['', ...MAIN.map(engine)],
      ...rowsOf({ 'BLS, sign 40 MB': 'wasm: bls', '`ps06`, sign 40 MB': 'wasm: ps06' }, (ours) =>
        MAIN.map((place) => against(place, 'file-40MB/sign', undefined, ours)),
      ),
      ['`ps06`, sign a line', time('node', 'ps06/sign')],
      ['`ps06`, verify it, known signer', time('node', 'ps06/verify', 'wasm: known signer')],
    ],
  },
  workers: {
    rows: [
      ['Gain of two workers', 'Node', 'Chromium'],
      ...rowsOf(
        { '`verifyMany` of 2,048': 'verifyMany of 2048', 'Open the last of 2,000': 'open the last of 2000' },
        (work) =>
          ['Node', 'Chromium'].map((host) => (report) => {
            const [alone, pooled] = ['alone', 'pooled'].map((way) => report.value('workers', `${host}, ${work}`, way));
            return times(alone / pooled);
          }),
      ),
    ],
  },
  garbage: {
    rows: [
      ['kB for one call', 'Sign: heap', 'buffers', 'Verify: heap', 'buffers'],
      ...rowsOf(named(['hdmr18', 'xsgs', 'ecdaa', 'cg04', 'bls']), (name) =>
        WORK.flatMap((work) =>
          ['heap', 'buffers'].map((kind) => value('memory', `${name}/${work}`, kind, (kB) => kB.toFixed(1))),
        ),
      ),
    ],
  },
  'file-memory': {
    rows: [
      ['Signing 400 MB from a', 'Adds'],
      ...['Node stream', 'web stream', 'Blob'].map((source) => [
        source,
        value('memory', source, 'MiB', (MiB) => `${MiB.toFixed(0)} MiB`),
      ]),
    ],
  },
  'start-up': {
    rows: [
      ['', 'Node, as installed', 'Node, bundled', 'Chromium', 'Chromium, throttled 4×'],
      ...rowsOf(named(PAIRING_SCHEMES.slice(0, 3)), (name) => startUp(name, '')),
      ['`hdmr18`, to the tenth', ...startUp('hdmr18', ', ten')],
      ['mcl-wasm, `init` alone', ...mclStartUp('init alone')],
      ['mcl-wasm, import and `init`', ...mclStartUp('import and init')],
    ],
  },
  download: {
    rows: [
      ['Entry', ...Object.keys(named([...PAIRING_SCHEMES, 'bls', 'ps06']))],
      [
        'kB gzipped',
        ...[...PAIRING_SCHEMES, 'bls', 'ps06'].map((name) =>
          value('start-up', name, 'bytes', (bytes) => digits(bytes / 1000)),
        ),
      ],
    ],
  },
};

const MODES = [...ENGINES.flatMap((place) => [place, `${place} baseline`, `${place} none`]), 'webkit interpreter'];
const PRODUCTS = ['js: immutable BigInt', 'js: immutable limbs', 'js: mutable limbs'];

/** Without a JIT, wasm is absent or has no SIMD. */
const onWasm = (place: string, id: string): Cell => (/none|interpreter/.test(place) ? 'absent' : time(place, id));

const collected =
  (place: string, id: string, name: string): Cell =>
  (report) => {
    const { bytes, pauseShare } = report.contender(place, id, name);
    const share = pauseShare.value === null ? 'not traced' : `${(100 * pauseShare.value).toFixed(1)}%`;
    // What wasm allocates stands in performance.md.
    return bytes.value === null || name === 'wasm' ? share : `${size(bytes.value)}, ${share}`;
  };

const ENGINE_TABLES: Record<string, Table> = {
  jit: {
    rows: [
      ['Engine', 'JIT', 'Product: BigInt', 'immutable limbs', 'mutable limbs', 'wasm', 'Signature: js', 'wasm'],
      ...MODES.map((place) => [
        ...(place.includes(' ') ? ['', place.split(' ')[1]] : [engine(place), 'all tiers']),
        ...PRODUCTS.map((name) => time(place, 'field/multiplication', name)),
        onWasm(place, 'field/multiplication'),
        time(place, 'hdmr18/sign', 'js'),
        onWasm(place, 'hdmr18/sign'),
      ]),
    ],
    caption: (report) =>
      `mcl-wasm needs no SIMD, so it runs in WebKit's interpreter. At its best, it signs there in ${ratio('webkit interpreter', 'hdmr18/sign', undefined, 'js')(report)} the time of our \`js\` backend.`,
  },
  collection: {
    rows: [
      ['Engine', 'Product, BigInt', 'Product, immutable limbs', 'Signature, js', 'Signature, wasm'],
      ...ENGINES.map((place) => [
        engine(place),
        ...PRODUCTS.slice(0, 2).map((name) => collected(place, 'field/multiplication', name)),
        ...['js', 'wasm'].map((name) => collected(place, 'hdmr18/sign', name)),
      ]),
    ],
  },
};

const METERS = 1e6;
const PER_SECOND = METERS / (15 * 60);
const cores = (ms: number): string => ((ms * PER_SECOND) / 1000).toFixed(2);

/** Microseconds that one entry of a list adds to a verification. */
const perEntry = (id: string) => (report: Reader) =>
  (report.time('node', id, 'wasm: 1000 entries') - report.time('node', id, 'wasm: 0 entries')) / 1000;

const whole = (count: number): string => count.toLocaleString('en');
const megabytes = (count: number): string => size(1e6 * count);
const inBothGroups = (line: string, show: (figure: number) => string): Cell[] =>
  ['small', 'large'].map((group) => value('crowd', line, group, show));

const SIZING: Record<string, Table> = {
  life: {
    awaits: 'postgres-life',
    rows: [
      [
        'Store',
        'Members',
        'Reports acknowledged and kept once',
        'Joined again after the restore',
        'Cheats held to the limit',
      ],
      ...rowsOf(LIVES, (part) => [
        value(part, 'reports', 'members', whole),
        value(part, 'reports', 'count', whole),
        value(part, 'again', 'count', whole),
        value(part, 'reports', 'cheats', whole),
      ]),
    ],
  },
  rate: {
    awaits: 'redis',
    rows: [
      [
        'Store',
        'Accepted each second',
        'Against bare `verifyMany`',
        'Processor time for each',
        'Cores for a million meters',
      ],
      ...rowsOf(STORES, (part) => [
        (report) => `${report.value(part, 'rate', 'perSecond')} on ${report.value(part, 'rate', 'cores')} cores`,
        value(part, 'rate', 'ratio', times),
        value(part, 'processor', 'ms', milliseconds),
        value(part, 'processor', 'ms', cores),
      ]),
    ],
  },
  resident: {
    awaits: 'resident',
    rows: [
      ['Requests', 'Second quarter', 'Third quarter', 'Last quarter'],
      [
        value('resident', 'memory', 'requests', whole),
        ...['second', 'third', 'last'].map((quarter) => value('resident', 'memory', quarter, megabytes)),
      ],
    ],
  },
  store: {
    awaits: 'redis',
    rows: [
      ['Store', 'A member', 'A message', 'A million members', 'A day of their messages'],
      ...rowsOf(STORES, (part) => [
        value(part, 'size', 'member', size),
        value(part, 'size', 'message', size),
        value(part, 'size', 'member', (bytes) => size(bytes * METERS)),
        value(part, 'size', 'message', (bytes) => size(bytes * PER_SECOND * 86_400)),
      ]),
    ],
  },
  crowd: {
    awaits: 'crowd',
    rows: [
      ['For each member', ...inBothGroups('size', (count) => `Of ${whole(count)}`)],
      ...rowsOf(
        {
          '`invite --from`': 'invite',
          'A join': 'join',
          'A message': 'post',
          ...named(['members', 'backup', 'rotate']),
        },
        (line) => inBothGroups(line, milliseconds),
      ),
    ],
  },
  behind: {
    awaits: 'crowd',
    rows: [
      ['Earlier revocations', 'None', value('crowd', 'download', 'revoked', whole)],
      ['The member downloads', ...inBothGroups('download', size)],
      ["The server's processor time", ...inBothGroups('update', milliseconds)],
    ],
  },
  revocation: {
    rows: [
      [
        'Scheme and method',
        'Issuer',
        'The group key grows by',
        "Each member's `updateKey`",
        'Issuer, to refresh a million',
      ],
      ...[
        ...['xsgs, update', 'bbs04, update', 'hlccn, update', 'ecdaa, signature', 'ecdaa, refresh', 'ps16, refresh'],
        ...['ecdaa, leaked key', 'hdmr18, list', 'ps16, list', 'bs04, list'],
      ].map((line) => [
        line.replace(/\w+/, '`$&`'),
        value('revocation', line, 'revoke', milliseconds),
        value('revocation', line, 'keyBytes', size),
        /list|leaked/.test(line) ? 'not needed' : value('revocation', line, 'update', milliseconds),
        line.endsWith('refresh')
          ? value('revocation', line, 'refresh', (ms) => `${((ms * METERS) / 60_000).toFixed(0)} core-minutes`)
          : '',
      ]),
    ],
  },
  lists: {
    rows: [
      ['List', 'Each entry adds to `verify`', 'Cores for a million meters'],
      ...rowsOf(
        {
          '`hdmr18`': (report: Reader) => report.time('node', 'hdmr18/verify, list of 10,000'),
          '`ecdaa`, leaked keys': perEntry('ecdaa/verify by list length'),
          '`ecdaa`, signatures': perEntry('ecdaa/verify by signature list length'),
          '`ps16`': perEntry('ps16/verify by list length'),
          '`bs04`': perEntry('bs04/verify by list length'),
        },
        (us) => [(report) => duration(us(report)), (report) => cores(us(report) / 1000)],
      ),
    ],
  },
};

export const PAGES: Record<string, Record<string, Table>> = {
  'README.md': { headline: HEADLINE },
  'docs/performance.md': PERFORMANCE,
  'docs/engines.md': { ...ENGINE_TABLES, ...BUILD_TABLES },
  'docs/sizing.md': SIZING,
  'docs/bbs.md': BBS_CREDENTIAL,
  'docs/tpm.md': TPM_DAA,
};
