export { indexedDbStore } from '../stores/indexed-db.js';
export { postgresStore } from '../stores/postgres.js';
export { redisStore } from '../stores/redis.js';
