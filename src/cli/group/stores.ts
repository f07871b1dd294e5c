// The store of a group's folder: its SQLite file, or the server that it names.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fail } from '../../core/errors.js';
import { textOf } from '../../formats/pasted.js';
import { postgresStore } from '../../stores/postgres/store.js';
import { redisStore } from '../../stores/redis/store.js';
import type { Store } from '../../stores/store.js';
import { located } from '../errors.js';
import { FILES } from './layout.js';
import { openSqlite } from './sqlite.js';

const TIMEOUT_MS = 10_000;

export type Part = 'books' | 'messages';

export interface Connection {
  readonly store: Store;
  close(): Promise<void>;
}

async function openPostgres(url: URL, part: Part): Promise<Connection> {
  const { Pool } = (await import('pg')).default;
  const pool = new Pool({ connectionString: url.href, connectionTimeoutMillis: TIMEOUT_MS, query_timeout: TIMEOUT_MS });
  // An idle connection that drops is replaced, and a query that fails reports its own error.
  pool.on('error', () => {});
  return {
    store: postgresStore(pool, part === 'messages' ? { table: 'veilsig_messages' } : {}),
    close: () => pool.end(),
  };
}

async function openRedis(url: URL, part: Part): Promise<Connection> {
  const { Redis } = (await import('ioredis')).default;
  const client = new Redis({
    host: url.hostname.replace(/^\[|\]$/g, ''),
    port: Number(url.port || 6379),
    db: Number(url.pathname.slice(1)),
    username: decodeURIComponent(url.username) || undefined,
    password: process.env.REDISCLI_AUTH,
    tls: url.protocol === 'rediss:' ? {} : undefined,
    lazyConnect: true,
    maxRetriesPerRequest: 0,
    commandTimeout: TIMEOUT_MS,
  });
  // `connect` only says that the connection closed, and passes over a database that cannot be selected.
  let cause: unknown;
  client.on('error', (error) => {
    cause ??= error;
  });
  await client.connect().catch((error) => {
    cause ??= error;
  });
  if (cause) {
    client.disconnect();
    throw located(`cannot use Redis at ${url.host}`, cause);
  }
  return {
    store: redisStore(client, part === 'messages' ? { prefix: 'messages:' } : {}),
    close: async () => client.disconnect(),
  };
}

/** No error repeats the URL, which may hold a password. */
export function openServer(address: string, part: Part = 'books'): Promise<Connection> {
  const url = URL.parse(address);
  if (url?.password || url?.searchParams.has('password')) {
    fail(
      'invalid-argument',
      "the store's URL holds a password, which others could see: set PGPASSWORD or REDISCLI_AUTH",
    );
  }
  if (url && /^postgres(ql)?:$/.test(url.protocol)) return openPostgres(url, part);
  if (url && /^rediss?:$/.test(url.protocol) && /^\/?\d*$/.test(url.pathname + url.search)) return openRedis(url, part);
  return fail('invalid-argument', 'the store must be postgres://USER@HOST:PORT/DATABASE or redis://HOST:PORT/NUMBER');
}

export const usesServer = (dir: string): boolean => existsSync(join(dir, FILES.storeUrl));

export const serverOf = async (dir: string): Promise<string> =>
  textOf(await readFile(join(dir, FILES.storeUrl))).trim();

/** Opens a store of a group's folder. It needs no key, and never makes a database. */
export async function openStore(dir: string, part: Part = 'books'): Promise<Connection> {
  if (usesServer(dir)) return openServer(await serverOf(dir), part);
  const path = join(dir, FILES[part]);
  const orElse = part === 'messages' ? ', or make an empty file to start again with no messages and full quotas' : '';
  if (!existsSync(path))
    fail('unavailable', `${path} is missing: put it back with veilsig restore ${dir} BACKUP${orElse}`);
  return openSqlite(path);
}
