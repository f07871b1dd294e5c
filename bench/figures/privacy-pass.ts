// The tables of the part `privacy-pass`.
import { against, type Cell, rowsOf, size, type Table, value } from './cells.js';

const MAIN = ['node', 'chromium'];
const TYPES = Object.entries({ 1: 'p384', 2: 'rsa-2048' });

export const PRIVACY_PASS: Record<string, Table> = {
  'privacy-pass': {
    awaits: 'privacy-pass',
    rows: [
      [
        '',
        ...TYPES.flatMap(([type]) =>
          MAIN.map(
            (place): Cell =>
              (report) =>
                `Type ${type}, ${report.engine(place)}`,
          ),
        ),
      ],
      ...rowsOf({ Request: 'request', Issue: 'issue', Finalize: 'finalize', Verify: 'verify' }, (step) =>
        TYPES.flatMap(([, suite]) => MAIN.map((place) => against(place, `privacyPass/${step} ${suite}`))),
      ),
    ],
  },
  'privacy-pass-download': {
    awaits: 'privacy-pass',
    rows: [
      ['Gzipped', 'Type 1', 'Type 2'],
      ...rowsOf({ 'A client': 'bytes', 'With `indexedDbStore`': 'stored' }, (name) =>
        TYPES.map(([type]) => value('privacy-pass', `type ${type}`, name, size)),
      ),
    ],
  },
};
