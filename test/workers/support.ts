import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { onTestFinished } from 'vitest';
import { createPool } from '../../src/entries/workers.js';
import { builtProject } from '../support/built.js';

export const realWorker = () => new Worker(join(builtProject(), 'node_modules/veilsig/dist/entries/worker.js'));
export const workerOf = (source) => new Worker(source, { eval: true });

/** A pool that closes with its test. `started` lists its workers and `posted` what they were sent. */
export async function watchedPool({ worker = realWorker, ...options } = {}) {
  const [started, posted] = [[], []];
  const pool = await createPool({
    size: 2,
    ...options,
    worker() {
      const made = worker(started.length);
      const post = made.postMessage.bind(made);
      made.postMessage = (message) => post(posted[posted.push(message) - 1]);
      started.push(made);
      return made;
    },
  });
  onTestFinished(() => pool.close());
  return { pool, started, posted };
}
