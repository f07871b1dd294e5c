// The page's side of the worker: one task at a time, with progress and a way out.
import { signal } from '@preact/signals';
import { proxy, type Remote, wrap } from 'comlink';
import type { Progress } from './steps.js';
import type { Actions, Perform } from './worker.js';

export const task = signal<(Progress & { cancel(): void }) | undefined>(undefined);
export const problem = signal<string | undefined>(undefined);

class Cancelled extends Error {}

let engine: { worker: Worker; perform: Remote<Perform> } | undefined;

function start(): NonNullable<typeof engine> {
  const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });
  return { worker, perform: wrap<Perform>(worker) };
}

/** Runs an action in the worker. Cancelling ends the worker, so it stops even code that never yields. */
export function call<Name extends keyof Actions>(
  name: Name,
  input: Parameters<Actions[Name]>[0],
  label = task.value?.label,
): Promise<Awaited<ReturnType<Actions[Name]>>> {
  engine ??= start();
  const { worker, perform } = engine;
  return new Promise((resolve, reject) => {
    function stop(reason: Error): void {
      worker.terminate();
      engine = undefined;
      reject(reason);
    }
    const cancel = (): void => stop(new Cancelled());
    const onProgress = (progress: Progress): void => {
      if (task.value?.cancel === cancel) task.value = { ...task.value, ...progress };
    };
    task.value = { label, cancel };
    worker.onerror = ({ message }) => stop(new Error(message ?? 'The worker did not load. Check the connection.'));
    perform(name, input, proxy(onProgress)).then(resolve as (result: unknown) => void, reject);
  });
}

/** Shows `work` as the current task, unless there is one, and shows its failure. */
export async function attempt(label: string, work: () => Promise<void>): Promise<void> {
  if (task.value) return;
  task.value = { label, cancel() {} };
  problem.value = undefined;
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Cancelled)) problem.value = (error as Error).message;
  } finally {
    task.value = undefined;
  }
}
