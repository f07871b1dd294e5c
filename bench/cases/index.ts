import type { Case } from '../suite/case.js';

/** The one list of cases that every target runs. */
export const CASES: Case[] = [];
