// What backs up and restores a server's store. Only the server's own tools see all of it at one moment.

/** As one word of a POSIX shell. */
const quoted = (text: string): string => (/^[\w@:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

const isRedis = (url: string): boolean => /^redis/i.test(url);

/** Each table has its own dump, since pg_restore leaves out the primary key of a table that it picks from several. */
export function serverBackup(url: string, file: string): string {
  if (isRedis(url)) return `redis-cli -u ${quoted(url)} --rdb ${quoted(file)}`;
  const dump = (table: string, to: string): string => `pg_dump -d ${quoted(url)} -Fc -t ${table} -f ${quoted(to)}`;
  const messages = `if serve has run, ${dump('veilsig_messages', `${file}.messages`)}`;
  return `${dump('veilsig_store', file)} and, ${messages}`;
}

export const serverRestore = (url: string, file: string): string =>
  isRedis(url)
    ? `stop every serve, load ${file} into Redis as docs/command.md shows`
    : `stop every serve, run pg_restore -d ${quoted(url)} --clean --if-exists --single-transaction ${quoted(file)}`;
