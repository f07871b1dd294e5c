import type { Case } from '../suite/case.js';
import { BLIND_CASES } from './blind.js';

/** The one list of cases that every target runs. */
export const CASES: Case[] = [...BLIND_CASES];
