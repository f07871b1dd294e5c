// The only thread that calls the library.
import { expose } from 'comlink';
import * as files from '../files/actions.js';
import * as group from '../group/actions.js';
import * as tokens from '../tokens/actions.js';
import type { OnProgress, Progress } from './steps.js';

const PROGRESS_EVERY_MS = 100;
const actions = { ...group, ...tokens, ...files };

export type Actions = typeof actions;
export type Perform = typeof perform;

function perform(name: keyof Actions, input: unknown, onProgress: OnProgress): Promise<unknown> {
  let last = { at: 0, label: '' };
  function throttled(progress: Progress): void {
    const now = { at: Date.now(), label: progress.label ?? '' };
    if (now.label === last.label && now.at - last.at < PROGRESS_EVERY_MS) return;
    last = now;
    onProgress(progress);
  }
  return actions[name](input as never, throttled);
}

expose(perform);
