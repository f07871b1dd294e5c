/** The files of a group's folder. */
export const FILES = {
  groupKey: 'group.key',
  issuerKey: 'issuer.key',
  rootKey: 'root.key',
  openerKey: 'opener.key',
  linkerKey: 'linker.key',
  books: 'books.db',
  /** What `serve` has accepted. It is apart, so that restoring the books loses no message and frees no slot. */
  messages: 'messages.db',
  /** In place of `books` and `messages`: the server that holds them. */
  storeUrl: 'store.url',
  /** Names a record that the last write left in the books. */
  mark: 'books.mark',
  /** What a group key does not say: the names in each revocation, and the bans. */
  journal: 'revocations.log',
  /** In schemes that cannot shut out a member whom the books lose: a copy of each one's records. */
  joins: 'joins.log',
  /** A folder with the last group key of each generation that has ended. */
  generations: 'generations',
} as const;

export const KEPT_FILES: string[] = Object.values(FILES);
