export type { Pool, PoolOptions, PoolWorker } from '../workers/api.js';
export { createPool } from '../workers/pool.js';
