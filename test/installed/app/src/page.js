import { flow } from './flow.js';

globalThis.pooled = async (options) => (await import('./pooled.js')).pooled(options);
globalThis.killed = async (makeWorker) => (await import('./pooled.js')).killed(makeWorker);
globalThis.flow = flow;
