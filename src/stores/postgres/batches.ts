// Calls that are made together share one statement, and so one round trip, one plan and one commit.
import { nextTurn } from '../../core/task.js';

const MOST_CALLS = 256;
const MOST_BYTES = 2 ** 20;

interface Batch<Call, Result> {
  calls: Call[];
  bytes: number;
  results: Promise<Result[]>;
}

/** `run` gives a result for each call, in their order. It starts only after all of them were made, so none is stale. */
export function batching<Call, Result>(
  run: (calls: Call[]) => Promise<Result[]>,
): (call: Call, bytes?: number) => Promise<Result> {
  let open: Batch<Call, Result> | undefined;

  function begin(): Batch<Call, Result> {
    const calls: Call[] = [];
    const results = nextTurn().then(() => {
      if (open?.calls === calls) open = undefined;
      return run(calls);
    });
    return { calls, bytes: 0, results };
  }

  return async (call, bytes = 0) => {
    if (!open || open.calls.length >= MOST_CALLS || open.bytes + bytes > MOST_BYTES) open = begin();
    open.bytes += bytes;
    const at = open.calls.push(call) - 1;
    return (await open.results)[at];
  };
}
