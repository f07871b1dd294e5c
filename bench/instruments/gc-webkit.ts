// JavaScriptCore's collections, from the log of `JSC_logGC=1`. It has no times, so a line counts when it arrives.
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Trace } from '../targets/target.js';

export function watchJscLog(streams: Readable[]): () => Promise<Trace> {
  const collections: { at: number; pauseMs: number }[] = [];
  let pauseMs = 0;
  for (const input of streams) {
    // A concurrent collection pauses several times before its END.
    createInterface({ input }).on('line', (line) => {
      for (const [, ms] of line.matchAll(/\bp=([\d.]+)ms/g)) pauseMs += Number(ms);
      if (!line.includes('END]')) return;
      collections.push({ at: Date.now(), pauseMs });
      pauseMs = 0;
    });
  }
  return async () =>
    ({ from, to }) =>
      collections.length === 0
        ? 'JavaScriptCore logged no collection in the whole run, so its log may be off'
        : {
            pausesMs: collections.filter(({ at }) => at > from && at <= to).map(({ pauseMs }) => pauseMs),
            bytes: 'JavaScriptCore does not log allocation',
          };
}
