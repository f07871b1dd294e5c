// State that survives a reload. Without IndexedDB it lasts as long as the page.
import { type Signal, signal } from '@preact/signals';
import { clear, createStore, get, set } from 'idb-keyval';
import { problem } from './client.js';

const store = createStore('veilsig-demo-1', 'state');
const loading: Promise<void>[] = [];

function warn(): void {
  problem.value = 'This browser refuses to store data, so a reload will start afresh.';
}

export interface Saved<T> {
  readonly value: T;
  /** Shows the change at once, and resolves when it is stored. */
  update(change: Partial<T>): Promise<void>;
}

export function saved<T extends object>(key: string, initial: T): Saved<T> {
  const state: Signal<T> = signal(initial);
  let latest = initial;
  async function load(): Promise<void> {
    latest = { ...initial, ...(await get<T>(key, store)) };
    state.value = latest;
  }
  const write = async (): Promise<void> => set(key, latest, store);
  loading.push(load().catch(warn));
  return {
    get value() {
      return state.value;
    },
    update(change) {
      latest = { ...latest, ...change };
      state.value = latest;
      return write().catch(warn);
    },
  };
}

export const loaded = (): Promise<unknown> => Promise.all(loading);

export async function reset(): Promise<void> {
  const wipe = async (): Promise<void> => clear(store);
  await wipe().catch(warn);
  location.reload();
}
