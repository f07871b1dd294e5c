// The frozen sample: a group with a software member, a revoked one, and one with an attested TPM whose answers are recorded.
import { readFileSync } from 'node:fs';
import { hex, unhex } from '../../support/basics.js';

export const SAMPLE_PATH = new URL('../../frozen/tpm-daa.json', import.meta.url);
export const SIGNED = ['4.216 kW', { scope: 'poll' }];

export const sample = () => JSON.parse(readFileSync(SAMPLE_PATH, 'utf8'));

/** The randomness of the recorded signature. */
export const constant = (length) => new Uint8Array(length).fill(7);

/** A command's code, and for CreatePrimary its hierarchy. */
export const labelOf = (command) => hex(command.subarray(6, hex(command.subarray(8, 10)) === '0131' ? 14 : 10));

/** A `send` that gives the recorded response to each kind of command, or its replacement. */
export const replaying =
  (responses, replaced = {}) =>
  async (command) =>
    replaced[labelOf(command)] ?? unhex(responses[labelOf(command)]);
