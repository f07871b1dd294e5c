import type { Case } from '../suite/case.js';
import { BLIND_CASES } from './blind.js';
import { BLS_CASES } from './bls.js';
import { FILE_CASES } from './files.js';

/** The one list of cases that every target runs. */
export const CASES: Case[] = [...BLIND_CASES, ...BLS_CASES, ...FILE_CASES];
