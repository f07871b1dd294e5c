// A store as plain data. Each action works on a copy, which the page saves only once the action has ended, so one
// that is cancelled or cut short by a reload changes nothing.
import { memoryStore, type Store } from 'veilsig';

export type Books = [key: string, value: Uint8Array][];

export async function storeOf(books: Books): Promise<Store> {
  const store = memoryStore();
  for (const [key, value] of books) await store.add(key, value);
  return store;
}

export async function booksOf(store: Store): Promise<Books> {
  const books: Books = [];
  for await (const entry of store.list('')) books.push(entry);
  return books;
}
