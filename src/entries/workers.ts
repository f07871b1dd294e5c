/**
 * A pool that runs group signatures off the calling thread.
 *
 * @module veilsig/workers
 */

export type { Pool, PoolOptions, PoolWorker } from '../workers/api.js';
export { createPool } from '../workers/pool.js';
