import { fail } from './errors.js';
import { describe, hookOf } from './input.js';

/** Options of calls that may take long. */
export interface Task {
  /** Stops the work. The call then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called as the work advances. `total` is absent while it is unknown. */
  onProgress?(progress: { done: number; total?: number }): void;
}

export const TASK_OPTIONS = ['signal', 'onProgress'] as const;

const SLICE_MS = 12;

/** Milliseconds on a clock that does not jump, where the host has one. */
export const steadyNow = (): number => (globalThis.performance ?? Date).now();

/** Lets timers, input and I/O run. A message is not throttled in a background tab, as a timer is. */
export function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof MessageChannel !== 'function') return void setTimeout(resolve, 0);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Paces long work: reports progress, heeds the abort signal, and lets the event loop turn between slices. */
export class Pacer {
  readonly #signal: Task['signal'];
  readonly #onProgress: Task['onProgress'];
  #sliceStart = Date.now();

  /** Throws at once if the task is already aborted. */
  constructor({ signal, onProgress }: Task = {}) {
    if (signal !== undefined && typeof signal?.aborted !== 'boolean') {
      fail('invalid-argument', `signal must be an AbortSignal, not ${describe(signal)}`);
    }
    this.#signal = signal;
    this.#onProgress = hookOf(onProgress, 'onProgress');
    this.#heed();
  }

  /** Reports progress, and throws if the task is aborted. For work that must not yield. */
  report(done: number, total?: number): void {
    this.#onProgress?.(total === undefined ? { done } : { done, total });
    this.#heed();
  }

  /** Reports progress, then breathes. Call it after each piece of work. */
  async step(done: number, total?: number): Promise<void> {
    this.report(done, total);
    await this.breathe();
  }

  /** Yields if the slice is used up, and throws if the task is aborted. */
  async breathe(): Promise<void> {
    if (Math.abs(Date.now() - this.#sliceStart) >= SLICE_MS) {
      await nextTurn();
      this.#sliceStart = Date.now();
    }
    this.#heed();
  }

  #heed(): void {
    if (this.#signal?.aborted) throw this.#signal.reason;
  }
}
