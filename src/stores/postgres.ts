import { concat } from '../core/bytes.js';
import { fail } from '../core/errors.js';
import { describe } from '../core/input.js';
import { lazily } from '../core/lazily.js';
import { keyBytes, storedBytes, ttlOf } from './arguments.js';
import { type Store, storeOf } from './store.js';

/** What `postgresStore` needs of a `Pool` or `Client` from the `pg` package. */
export interface PostgresClient {
  /** Runs one statement with its parameters. */
  query(
    text: string,
    values: unknown[],
  ): Promise<{
    /** One object for each row, with `bytea` columns as bytes. */
    rows: unknown[];
  }>;
}

const LISTED_AT_ONCE = 1000;
/** A sweep deletes more rows than were added since the last, so expired rows cannot pile up. */
const ADDS_PER_SWEEP = 256;
const SWEPT_AT_ONCE = 4 * ADDS_PER_SWEEP;

// Keys are bytea, so that no collation, encoding or pattern has a say in what they match.
// Looking first lets a role work that may not create tables, and the lock lets processes start together.
const CREATE = `DO $$ BEGIN
  IF to_regclass('veilsig_store') IS NULL THEN
    PERFORM pg_advisory_xact_lock(hashtext('veilsig_store'));
    CREATE TABLE IF NOT EXISTS veilsig_store (key bytea PRIMARY KEY, value bytea NOT NULL, expires timestamptz);
    CREATE INDEX IF NOT EXISTS veilsig_store_expires ON veilsig_store (expires) WHERE expires IS NOT NULL;
  END IF;
END $$`;

const NOW = 'statement_timestamp()';
const LIVE = `(expires IS NULL OR expires > ${NOW})`;
const ADD = `INSERT INTO veilsig_store AS held VALUES ($1, $2, ${NOW} + $3::float8 * interval '1 millisecond')
  ON CONFLICT (key) DO UPDATE SET value = excluded.value, expires = excluded.expires WHERE held.expires <= ${NOW}
  RETURNING 1`;
const GET = `SELECT value FROM veilsig_store WHERE key = $1 AND ${LIVE}`;
const REMOVE = `DELETE FROM veilsig_store WHERE key = $1 AND value = $2 AND ${LIVE} RETURNING 1`;
const LIST = `SELECT key, value FROM veilsig_store WHERE key >= $1 AND key < $2 AND ${LIVE}
  ORDER BY key LIMIT ${LISTED_AT_ONCE}`;
const SWEEP = `DELETE FROM veilsig_store WHERE key = ANY (ARRAY(
  SELECT key FROM veilsig_store WHERE expires <= ${NOW} ORDER BY expires LIMIT ${SWEPT_AT_ONCE} FOR UPDATE SKIP LOCKED))`;

type Row = { key: Uint8Array; value: Uint8Array };

/**
 * A store in PostgreSQL, in the table `veilsig_store`, which it creates on first use. Pass a `Pool`, or a `Client` that
 * is not inside a transaction. The caller closes it.
 *
 * The server needs its defaults for `fsync`, `synchronous_commit` and `default_transaction_isolation`.
 */
export function postgresStore(client: PostgresClient): Store {
  if (typeof client?.query !== 'function') {
    const advice = "pass new Pool() of the 'pg' package";
    fail('invalid-argument', `the PostgreSQL client must have query, but it is ${describe(client)}: ${advice}`);
  }
  const created = lazily(async () => client.query(CREATE, []));
  let expiringAdds = 0;

  async function query(text: string, ...values: unknown[]): Promise<Row[]> {
    await created();
    return (await client.query(text, values)).rows as Row[];
  }

  return storeOf({
    async add(key, value, options) {
      const ttlMs = ttlOf(options);
      const row = [keyBytes(key), storedBytes(value), ttlMs ?? null];
      // Before the write, so that a failed sweep never hides one that succeeded.
      if (ttlMs !== undefined && expiringAdds++ % ADDS_PER_SWEEP === 0) await query(SWEEP);
      return (await query(ADD, ...row)).length === 1;
    },

    async get(key) {
      const [row] = await query(GET, keyBytes(key));
      return row && storedBytes(row.value);
    },

    remove: async (key, value) => (await query(REMOVE, keyBytes(key), storedBytes(value))).length === 1,

    async *list(prefix) {
      const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
      let from = keyBytes(prefix);
      const end = concat(from, Uint8Array.of(0xff)); // no UTF-8 holds this byte
      for (;;) {
        const rows = await query(LIST, from, end);
        for (const { key, value } of rows) yield [decoder.decode(key), storedBytes(value)];
        if (rows.length < LISTED_AT_ONCE) return;
        from = concat(rows[rows.length - 1].key, Uint8Array.of(0));
      }
    },
  });
}
