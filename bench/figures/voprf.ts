// The table of the part `voprf`.
import { against, engine, rowsOf, type Table } from './cells.js';

const MAIN = ['node', 'chromium'];

export const VOPRF: Table = {
  awaits: 'voprf',
  rows: [
    ['', ...MAIN.map(engine), 'The `js` backend, in Node'],
    ...rowsOf(
      {
        Request: 'request',
        Issue: 'issue',
        Finalize: 'finalize',
        Verify: 'verify',
        'Issue, each of 16': 'issue, batch of 16',
        'Finalize, each of 16': 'finalize, batch of 16',
      },
      (step) => [
        ...MAIN.map((place) => against(place, `voprf/${step} p384`, 'noble')),
        step.includes('batch') ? '' : against('node', `voprf/${step} p384`, 'noble', 'js'),
      ],
    ),
  ],
};
