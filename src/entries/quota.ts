export { redeem } from '../quota/redeem.js';
export type { Rule } from '../quota/rule.js';
export { spend } from '../quota/spend.js';
