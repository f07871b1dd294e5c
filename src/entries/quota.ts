/**
 * At most so many anonymous messages for each member and scope, in `ecdaa` and `cstt06`.
 *
 * @module veilsig/quota
 */

export { type Checker, redeem } from '../quota/redeem.js';
export type { Rule } from '../quota/rule.js';
export { spend } from '../quota/spend.js';
