// Reading a message of any size, piece by piece.
import { fail } from './errors.js';
import { type Data, dataCopy, describe, optionsOf, viewOf } from './input.js';
import { Pacer, type Task } from './task.js';

/** A message in memory, in a file or in a stream. A Node stream is an async iterable. */
export type Source = Data | Blob | ReadableStream<Uint8Array> | AsyncIterable<Uint8Array>;

const PIECE_SIZE = 1 << 20;

interface Chunks {
  total?: number;
  next(): Promise<{ done?: boolean; value?: unknown }>;
  /** Releases a source that was not read to its end. */
  cancel(): unknown;
}

function chunksOf(source: Source): Chunks {
  if (typeof source === 'string' || viewOf(source)) {
    const whole = dataCopy(source, 'the source');
    const chunks = [whole].values();
    return { total: whole.length, next: async () => chunks.next(), cancel() {} };
  }
  const any = source as Partial<Blob & ReadableStream<Uint8Array> & AsyncIterable<Uint8Array>> | undefined;
  if (typeof any?.stream === 'function' && typeof any.size === 'number') {
    return { ...chunksOf(any.stream()), total: any.size };
  }
  if (typeof any?.getReader === 'function') {
    if (any.locked) fail('invalid-argument', 'the stream is locked: something else is reading it');
    const reader = any.getReader();
    return { next: () => reader.read(), cancel: () => reader.cancel() };
  }
  const iterator = any?.[Symbol.asyncIterator]?.();
  if (iterator) return { next: () => iterator.next(), cancel: () => iterator.return?.() };
  return fail('invalid-argument', `the source must be a string, bytes, a Blob or a stream, not ${describe(source)}`);
}

/** Waits for `work`, but no longer than until `signal` aborts, so that a stalled stream cannot hold the call. */
function unlessAborted<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Hands all of `source` to `consume` in order. A source that fails midway gives its own error. */
export async function readSource(source: Source, consume: (piece: Uint8Array) => void, options?: Task): Promise<void> {
  const task = optionsOf(options, 'the options');
  const pacer = new Pacer(task);
  const chunks = chunksOf(source);
  try {
    for (let done = 0; ; ) {
      const next = await unlessAborted(chunks.next(), task.signal);
      if (next.done) return;
      const chunk =
        viewOf(next.value) ??
        fail('invalid-argument', `the stream must give bytes, not ${describe(next.value)}: open it with no encoding`);
      let at = 0;
      do {
        const piece = chunk.subarray(at, at + PIECE_SIZE);
        consume(piece);
        at += piece.length;
        done += piece.length;
        await pacer.step(done, chunks.total);
      } while (at < chunk.length);
    }
  } catch (error) {
    // The first error is the one to report, and a stalled source may never confirm its cancellation.
    Promise.resolve(chunks.cancel()).catch(() => {});
    throw error;
  }
}
