// The page that drivers open. They call `start` and then `poll`, and only JSON text passes, which every protocol carries.
import { inFrames, inWorkers, type Plan, type Progress, startBench } from './index.js';

export interface Polled {
  progress: Progress[];
  ended: boolean;
  error?: string;
}

let state: Polled = { progress: [], ended: true, error: 'the page was loaded again, perhaps after a crash' };

function start(plan: Plan, onMainThread: boolean): string {
  state = { progress: [], ended: false };
  const spawn = onMainThread ? inFrames('frame.html') : inWorkers('worker.js');
  function onProgress(progress: Progress): void {
    state.progress.push(progress);
    if (progress.type === 'running') document.title = `${progress.done + 1}/${progress.total} ${progress.id}`;
  }
  startBench(plan, { spawn, onProgress }).report.then(({ runs: [{ error }] }) =>
    Object.assign(state, { ended: true, error }),
  );
  return '';
}

const poll = (): string => JSON.stringify({ ...state, progress: state.progress.splice(0) });

Object.assign(globalThis, { veilsigBench: { start, poll } });
