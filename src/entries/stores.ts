/**
 * Durable stores in IndexedDB, Redis and PostgreSQL.
 *
 * @module veilsig/stores
 */

export { indexedDbStore } from '../stores/indexed-db.js';
export { type PostgresClient, postgresStore } from '../stores/postgres.js';
export { type RedisClient, redisStore } from '../stores/redis.js';
