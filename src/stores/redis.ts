import { fromBase64, toBase64 } from '../core/base64.js';
import { fail, reasonOf } from '../core/errors.js';
import { describe } from '../core/input.js';
import { keyBytes, storedBytes, ttlOf } from './arguments.js';
import { type Store, storeOf } from './store.js';

/** What `redisStore` needs of a client from the `redis` package. */
export interface RedisClient {
  /** Sends one command, and gives its reply. */
  sendCommand(command: string[]): Promise<unknown>;
}

const NAMESPACE = 'veilsig:';
const REMOVE_IF_EQUAL = "if redis.call('GET', KEYS[1]) == ARGV[1] then return redis.call('DEL', KEYS[1]) end return 0";
const SCANNED_AT_ONCE = '1000';
/** The policy can change while the client stays connected. */
const POLICY_TRUSTED_MS = 10_000;

function nameOf(key: string): string {
  keyBytes(key);
  return NAMESPACE + key;
}

const literally = (text: string): string => text.replace(/[\\*?[\]]/g, '\\$&');

function expectClient(client: RedisClient): void {
  const advice = "pass createClient() of the 'redis' package";
  if (typeof client?.sendCommand !== 'function') {
    fail('invalid-argument', `the Redis client must have sendCommand, but it is ${describe(client)}: ${advice}`);
  }
  // ioredis, cluster and sentinel clients have a `sendCommand` that takes other arguments.
  if (['defineCommand', 'masters', 'getMasterNode'].some((member) => member in client)) {
    fail('invalid-argument', `ioredis, cluster and sentinel clients are not supported: ${advice}`);
  }
}

/** Asks INFO, which hosts that disable CONFIG still answer. A server that hides its policy is taken on trust. */
async function expectNoEviction(client: RedisClient): Promise<void> {
  const info = await client.sendCommand(['INFO', 'memory']).catch((error) => {
    if (/^NOPERM|unknown command/i.test(reasonOf(error))) return '';
    throw error;
  });
  const policy = /^maxmemory_policy:(\S+)/m.exec(String(info))?.[1] ?? 'noeviction';
  if (policy !== 'noeviction') {
    const risk = `this Redis may evict keys (${policy}), which would forget revocations and spent tickets`;
    fail('unavailable', `${risk}: set maxmemory-policy to noeviction`);
  }
}

/**
 * A store in Redis, under keys that start with `veilsig:`. The caller connects and closes the client.
 *
 * The server needs `appendonly yes`, `appendfsync always` and `maxmemory-policy noeviction`. While it shows another
 * policy, every call throws `unavailable`.
 */
export function redisStore(client: RedisClient): Store {
  expectClient(client);
  let checked: { at: number; passed: Promise<void> } | undefined;

  async function send<Reply>(...command: string[]): Promise<Reply> {
    if (!checked || Math.abs(Date.now() - checked.at) > POLICY_TRUSTED_MS) {
      const passed = expectNoEviction(client).catch((error) => {
        checked = undefined;
        throw error;
      });
      checked = { at: Date.now(), passed };
    }
    await checked.passed;
    return (await client.sendCommand(command)) as Reply;
  }

  // Values are base64: each major version of the client has its own way to ask for binary replies.
  return storeOf({
    async add(key, value, options) {
      const ttlMs = ttlOf(options);
      const expiry = ttlMs === undefined ? [] : ['PX', `${ttlMs}`];
      return String(await send('SET', nameOf(key), toBase64(storedBytes(value)), 'NX', ...expiry)) === 'OK';
    },

    async get(key) {
      const held = await send('GET', nameOf(key));
      return held === null ? undefined : fromBase64(String(held));
    },

    async remove(key, value) {
      return Number(await send('EVAL', REMOVE_IF_EQUAL, '1', nameOf(key), toBase64(storedBytes(value)))) === 1;
    },

    async *list(prefix) {
      const filter = ['MATCH', `${literally(nameOf(prefix))}*`, 'COUNT', SCANNED_AT_ONCE];
      // SCAN may give a key more than once.
      const seen = new Set<string>();
      let cursor = '0';
      do {
        const [next, page] = await send<[unknown, unknown[]]>('SCAN', cursor, ...filter);
        const names = page.map(String).filter((name) => !seen.has(name) && seen.add(name));
        const values = names.length === 0 ? [] : await send<unknown[]>('MGET', ...names);
        for (const [i, held] of values.entries()) {
          if (held !== null) yield [names[i].slice(NAMESPACE.length), fromBase64(String(held))];
        }
        cursor = String(next);
      } while (cursor !== '0');
    },
  });
}
