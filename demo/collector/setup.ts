// Where the service finds its store and its keys.
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { memoryStore, type Store, toText } from 'veilsig';
import { ecdaa } from 'veilsig/ecdaa';
import { postgresStore, redisStore } from 'veilsig/stores';
import { xsgs } from 'veilsig/xsgs';

type KeyName = 'meters' | 'reports' | 'opener';
type Keys = (name: KeyName) => string;

/** Both clients fail at once while their server is down, and find it again when it is back. */
export async function openStore(url: string): Promise<Store> {
  if (url === 'memory') return memoryStore();
  if (/^rediss?:/.test(url)) {
    const { createClient } = await import('redis');
    const client = createClient({ url, disableOfflineQueue: true });
    // A first connection that fails is reported, and not tried for ever.
    await new Promise((connected, failed) => client.on('error', failed).connect().then(connected, failed));
    return redisStore(client);
  }
  if (/^postgres(ql)?:/.test(url)) {
    const { Pool } = await import('pg');
    const pool = new Pool({ connectionString: url, connectionTimeoutMillis: 10_000, query_timeout: 10_000 });
    return postgresStore(pool.on('error', (error) => console.error(`PostgreSQL: ${error.message}`)));
  }
  throw new Error('the store must be "memory", or a URL that starts with redis:// or postgres://');
}

async function makeKeys(store: Store): Promise<Record<KeyName, string>> {
  const scheme = await xsgs();
  const { openerKey, opener } = await scheme.openerKeygen(); // a real authority does this on its own machine
  const meters = await scheme.setup({ store, opener });
  const reports = await (await ecdaa()).setup({ store });
  return { meters: toText(meters.issuerKey), reports: toText(reports.issuerKey), opener: toText(openerKey) };
}

/** All the keys appear at once, or none. Nothing is written to the store until the disk is known to take them. */
async function writeKeys(store: Store, folder: string): Promise<void> {
  mkdirSync(dirname(resolve(folder)), { recursive: true });
  const draft = mkdtempSync(`${resolve(folder)}-`);
  try {
    for (const [name, key] of Object.entries(await makeKeys(store))) {
      writeFileSync(join(draft, `${name}.key`), key, { mode: 0o600, flush: true });
    }
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, { recursive: true });
    if (!existsSync(folder)) throw error; // otherwise another process came first, and its keys count
  }
}

export const keysIn =
  (folder: string): Keys =>
  (name) => {
    const file = join(folder, `${name}.key`);
    if (!existsSync(file)) throw new Error(`${file} is missing. A collector makes keys if their folder does not exist`);
    return readFileSync(file, 'utf8');
  };

/** The keys in a folder, which is made if it is absent. Without a folder they last as long as the process. */
export async function openKeys(store: Store, folder: string | undefined): Promise<Keys> {
  if (folder === undefined) {
    const keys = await makeKeys(store);
    return (name) => keys[name];
  }
  if (!existsSync(folder)) await writeKeys(store, folder);
  return keysIn(folder);
}
