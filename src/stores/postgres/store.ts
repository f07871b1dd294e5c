import { hexToBytes } from '@noble/hashes/utils.js';
import { join, toHex } from '../../core/bytes.js';
import { fail } from '../../core/errors.js';
import { optionsOf } from '../../core/known.js';
import { lazily } from '../../core/lazily.js';
import { keyBytes, placeOf, storedBytes, ttlOfAdd, waiverOf } from '../arguments.js';
import { LISTED_AT_ONCE, pagedList } from '../pages.js';
import { type Store, storeOf } from '../store.js';
import { batching } from './batches.js';
import { type PostgresClient, runnerOf, withCheck } from './session.js';
import { tableOf } from './table.js';

/** The options of `postgresStore`. */
export interface PostgresOptions {
  /** The exact name of the schema that holds the table. It must exist. By default the `search_path` decides. */
  schema?: string;
  /** For a second store in one schema: `veilsig_` and up to 40 small letters and digits. Default: `veilsig_store`. */
  table?: string;
  /** Accepts `fsync` or `synchronous_commit` off, and an unlogged table. A standby or a transaction is still refused. */
  unsafeAllowDataLoss?: boolean;
}

/** PostgreSQL cuts a longer name short. */
const LONGEST_SCHEMA = 63;
/** A sweep deletes more rows than were added since the last, so expired rows cannot pile up. */
const ADDS_PER_SWEEP = 256;
const SWEPT_AT_ONCE = 4 * ADDS_PER_SWEEP;

const NOW = 'statement_timestamp()';
const LIVE = `(expires IS NULL OR expires > ${NOW})`;
const SOUND = '(SELECT fault FROM checked) IS NULL';

/** `name` is the key in hex. */
type Added = { name: string; value: Uint8Array; ttlMs: number | undefined };

/** Each gives at least one row, and sets `found` in those that count. */
function statementsFor(table: string, mayLoseData: boolean) {
  const oid = `E'${table.replace(/['\\]/g, '$&$&')}'::regclass`;
  const check = withCheck(mayLoseData, `(SELECT relpersistence FROM pg_class WHERE oid = ${oid})`);
  const checked = (body: string, order = '') =>
    `${check}, done AS (${body}) SELECT fault, done.* FROM checked LEFT JOIN done ON true ${order}`;
  return {
    // Rows are locked in the order of their keys, so two statements never wait for each other.
    add: checked(`INSERT INTO ${table} AS held
      SELECT decode(name, 'hex'), substr($2::bytea, start, size), ${NOW} + ttl * interval '1 millisecond'
      FROM unnest($1::text[], $3::int[], $4::int[], $5::float8[]) AS given (name, start, size, ttl)
      WHERE ${SOUND} ORDER BY 1 ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires
      WHERE held.expires <= ${NOW} RETURNING encode(key, 'hex') AS found`),
    // The most frequent statement loses nothing on an unlogged table, and so saves the look at the catalog.
    get: `${withCheck(mayLoseData)} SELECT fault, name,
      (SELECT encode(value, 'hex') FROM ${table} WHERE key = decode(name, 'hex') AND ${LIVE}) AS found
      FROM checked, unnest($1::text[]) AS name`,
    remove: checked(
      `DELETE FROM ${table} WHERE key = $1 AND value = $2 AND ${LIVE} AND ${SOUND} RETURNING ''::text AS found`,
    ),
    list: checked(
      `SELECT encode(key, 'hex') AS name, encode(substr(value, 1, $3), 'hex') AS found FROM ${table}
      WHERE key >= $1 AND key < $2 AND ${LIVE} ORDER BY key LIMIT ${LISTED_AT_ONCE}`,
      'ORDER BY name COLLATE "C"',
    ),
    sweep:
      checked(`DELETE FROM ${table} WHERE ${SOUND} AND key = ANY (ARRAY(SELECT key FROM ${table} WHERE expires <= ${NOW}
      ORDER BY expires LIMIT ${SWEPT_AT_ONCE} FOR UPDATE SKIP LOCKED)) RETURNING NULL::text AS found`),
  };
}

/**
 * A store in PostgreSQL, in the table `veilsig_store`, which it creates on first use. Calls that are made together
 * share one statement. The caller closes the `Pool` or `Client`.
 *
 * A call throws `unavailable` on a standby, inside a transaction, with `fsync` or `synchronous_commit` off, on an
 * unlogged or temporary table, and where another role may be using another table.
 */
export function postgresStore(client: PostgresClient, options?: PostgresOptions): Store {
  const run = runnerOf(client);
  const given = optionsOf(options, ['schema', 'table', 'unsafeAllowDataLoss']);
  const schema = placeOf(given.schema, 'the schema', LONGEST_SCHEMA);
  const { table = 'veilsig_store' } = given;
  if (typeof table !== 'string' || !/^veilsig_[a-z\d]{1,40}$/.test(table))
    fail('invalid-argument', 'the table must be veilsig_ and from 1 to 40 small letters and digits');
  const mayLoseData = waiverOf(given.unsafeAllowDataLoss);
  const opened = lazily(async () => statementsFor(await tableOf(run, schema, table, mayLoseData), mayLoseData));
  let expiringAdds = 0;

  async function query(name: keyof ReturnType<typeof statementsFor>, ...values: unknown[]) {
    const rows = await run((await opened())[name], ...values);
    return rows.filter(({ found }) => found !== null) as { name: string; found: string }[];
  }

  const read = batching(async (names: string[]) => {
    const rows = new Map((await query('get', [...new Set(names)])).map(({ name, found }) => [name, found]));
    return names.map((name) => rows.get(name)).map((found) => (found === undefined ? found : hexToBytes(found)));
  });
  const get = async (key: string) => read(toHex(keyBytes(key)));

  const write = batching(async (calls: Added[]) => {
    // Of the calls for one key, only the first can win.
    const firsts = new Map<string, Added>();
    for (const call of calls) if (!firsts.has(call.name)) firsts.set(call.name, call);
    const rows = [...firsts.values()];
    const [values, starts] = [rows.map(({ value }) => value), [1]];
    for (const { length } of values.slice(0, -1)) starts.push(starts[starts.length - 1] + length);
    const [sizes, ttls] = [values.map(({ length }) => length), rows.map(({ ttlMs }) => ttlMs ?? null)];
    const added = await query('add', [...firsts.keys()], join(values), starts, sizes, ttls);
    const won = new Set(added.map(({ found }) => firsts.get(found)));
    return calls.map((call) => won.has(call));
  });

  return storeOf({
    async add(key, value, options) {
      const ttlMs = ttlOfAdd(options);
      const call = { name: toHex(keyBytes(key)), value: storedBytes(value), ttlMs };
      // Before the write, so that a failed sweep never hides one that succeeded.
      if (ttlMs !== undefined && expiringAdds++ % ADDS_PER_SWEEP === 0) await query('sweep');
      return write(call, call.value.length);
    },

    get,
    remove: async (key, value) => (await query('remove', keyBytes(key), storedBytes(value))).length === 1,

    list: pagedList(async (from, end, head) => {
      const rows = await query('list', from, end, head);
      return rows.map(({ name, found }) => [hexToBytes(name), hexToBytes(found)]);
    }, get),
  });
}
