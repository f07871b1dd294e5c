// The tables of the part `tpm-daa`.
import { against, engine, milliseconds, rowsOf, type Table, value } from './cells.js';

const PLACES = ['node', 'chromium'];

export const TPM_DAA: Record<string, Table> = {
  'tpm-daa': {
    awaits: 'tpm-daa',
    rows: [
      ['', ...PLACES.map(engine)],
      ...rowsOf(
        {
          Verify: 'verify',
          'Verify, under a scope': 'verify, known scope',
          'Each of 64 in `verifyMany`': 'verify, batch of 64',
          'Sign in software': 'sign',
          'Sign in software, under a scope': 'sign, known scope',
        },
        (work) => PLACES.map((place) => against(place, `tpm-daa/${work} bn-p256`, 'wasm: ecdaa on bn254')),
      ),
    ],
    caption: 'Each cell is our time, and how many times as long `ecdaa` takes on BN254 in the same run.',
  },
  'tpm-shares': {
    awaits: 'tpm-daa',
    rows: [
      ['A signature, in Node', 'Host', 'Host on the fallback', 'swtpm'],
      ...rowsOf({ 'Without a scope': 'no scope', 'Under a scope': 'known scope' }, (scope) => [
        value('tpm-daa', `wasm, ${scope}`, 'host', milliseconds),
        value('tpm-daa', `js, ${scope}`, 'host', milliseconds),
        value('tpm-daa', `wasm, ${scope}`, 'tpm', milliseconds),
      ]),
    ],
  },
};
