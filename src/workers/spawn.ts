import type { PoolWorker } from './api.js';
import { builtin } from './host.js';

/** The worker's script as it lies in the package, written so that bundlers do not copy it as an asset. */
const unbundled = (base: string): URL => new URL('../entries/worker.js', base);

/** Starts `veilsig/worker`. */
export function spawn(): PoolWorker {
  // Deno and Bun have both kinds of worker, and Node's kind can let the process end. In Electron's pages it cannot start.
  const threads =
    typeof document === 'undefined' || typeof Worker === 'undefined' ? builtin('node:worker_threads') : null;
  // Some of the parent's flags, such as --input-type, would stop a thread from starting.
  if (threads) return new threads.Worker(unbundled(import.meta.url), { execArgv: [] });
  if (typeof Worker === 'undefined') throw new Error('this host has no workers');
  try {
    // Bundlers know this expression only as it stands here.
    return new Worker(new URL('../entries/worker.js', import.meta.url), { type: 'module' });
  } catch (error) {
    if ((error as Error).name !== 'SecurityError') throw error;
    // A script on another origin cannot be a worker, but a worker can import it.
    const script = new Blob([`import ${JSON.stringify(unbundled(import.meta.url))}`], { type: 'text/javascript' });
    return new Worker(URL.createObjectURL(script), { type: 'module' });
  }
}
