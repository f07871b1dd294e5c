import { flow } from './flow.js';
import { pooled } from './pooled.js';

console.log(JSON.stringify([await flow(), await pooled()]));
