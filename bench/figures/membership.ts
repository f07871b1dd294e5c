// The tables of `membership` in docs/performance.md.
import { digits, duration } from '../report/text.js';
import { type Cell, engine, milliseconds, named, rowsOf, size, type Table, times, value } from './cells.js';

const PLACES = ['node', 'chromium'];
const HOSTS = ['Node', 'Chromium'];
const CATCH_UP = 'catch up on 1,000 revocations';

/** In each place, the time of `ours` and that over the time of `other`. */
const over = (what: string, other: string, ours = 'wasm'): Cell[] =>
  PLACES.map((place) => (report) => {
    const [own, theirs] = [ours, other].map((name) => report.time(place, `membership/${what}`, name));
    return `${duration(own)}, ${Number((own / theirs).toPrecision(own < theirs / 2 ? 2 : 3))}×`;
  });

const againstBase =
  (line: string): Cell =>
  (report) => {
    const [ours, base] = ['ours', 'base'].map((side) => report.value('catch-up', line, side));
    return `${milliseconds(ours)}, ${times(base / ours)}`;
  };

const count = (n: number): string => n.toLocaleString('en');
const kB = (bytes: number): string => `${(bytes / 1000).toFixed(1)} kB`;

export const MEMBERSHIP: Record<string, Table> = {
  membership: {
    awaits: 'membership',
    rows: [
      ['', 'Compared with', 'Goal', ...PLACES.map(engine)],
      ['Sign', '`xsgs`', '1.4×', ...over('sign, in a scope', 'wasm: xsgs')],
      ['Verify', '`xsgs`', '1.4×', ...over('verify, in a scope', 'wasm: xsgs')],
      ['Sign with a coupon for the scope', 'without', '0.1×', ...over('sign, with a coupon', 'wasm: plain')],
      ['Verify after 10,000 revocations', 'none', '1.05×', ...over('verify, after 10,000 revocations', 'wasm: none')],
      ['Open by 2 of 3 trustees, in all', 'verify', '10×', ...over('open, 2 of 3', 'wasm: verify')],
      [
        "Catch up on 1,000 revocations by refresh, with the issuer's work",
        'by records',
        '',
        ...over(CATCH_UP, 'wasm', 'wasm: refresh'),
      ],
    ],
    caption: 'Revocations leave the size of a signature as it is.',
  },
  'catch-up': {
    awaits: 'catch-up',
    rows: [
      ['1,000 revocations', 'Goal', ...HOSTS],
      ['`xsgs` 0.1.0', '', ...HOSTS.map((host) => value('catch-up', `${host}, xsgs`, 'base', milliseconds))],
      ...rowsOf(named(['xsgs', 'membership']), (scheme) => [
        '3×',
        ...HOSTS.map((host) => againstBase(`${host}, ${scheme}`)),
      ]),
    ],
  },
  rotation: {
    awaits: 'rotation',
    rows: [
      [value('rotation', 'rotation', 'members', (n) => `${count(n)} members`), ''],
      ['The whole rotation', value('rotation', 'rotation', 'ms', milliseconds)],
      ['Each member of the first half', value('rotation', 'halves', 'first', milliseconds)],
      ['Each member of the second half', value('rotation', 'halves', 'second', milliseconds)],
      ['The resumed call gets back to the middle in', value('rotation', 'rotation', 'resume', milliseconds)],
      ['Calls of `onProgress`', value('rotation', 'rotation', 'reports', count)],
      ['Open by 2 of 3 trustees, in all', value('rotation', 'open', 'ms', milliseconds)],
      ['The same, in verifications', value('rotation', 'open', 'verifications', digits)],
    ],
  },
  semaphore: {
    awaits: 'semaphore',
    rows: [
      ['Semaphore', ...HOSTS],
      ...rowsOf({ Sign: 'sign', Verify: 'verify' }, (work) =>
        HOSTS.map((host) => (report) => {
          const [ours, theirs] = ['ours', 'theirs'].map((side) => report.value('semaphore', `${host}, ${work}`, side));
          return `${milliseconds(theirs)}, ${times(theirs / ours)}`;
        }),
      ),
    ],
    caption: value(
      'semaphore',
      'artifacts',
      'bytes',
      (bytes) => `Its signer also downloads ${size(bytes)} of artifacts.`,
    ),
  },
  'membership-download': {
    awaits: 'membership',
    rows: [
      ['`veilsig/membership`', 'Gzipped', 'Above `xsgs`'],
      ...rowsOf(
        { '`memberSide`': 'member', 'The whole entry': 'entry', 'With what issuers and trustees load later': 'whole' },
        (line) => ['bytes', 'above'].map((name) => value('membership', line, name, kB)),
      ),
    ],
  },
};
