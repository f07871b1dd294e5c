// Chromium's collections, from a DevTools trace. The same calls work on Android and on remote browsers.
import type { Page } from 'playwright-core';
import { sum } from '../suite/statistics.js';
import type { Trace } from '../targets/target.js';
import { bytesFrom } from './gc.js';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds, as is `dur`. */
  ts: number;
  dur: number;
  args: { usedHeapSizeBefore: number; usedHeapSizeAfter: number };
}

const isCollection = ({ name }: TraceEvent): boolean => name === 'MinorGC' || name === 'MajorGC';

const chromiumTrace =
  (events: TraceEvent[]): Trace =>
  ({ mark, forced }) => {
    const [start, end] = ['start', 'end'].map((edge) => events.find(({ name }) => name === `${mark} ${edge}`));
    if (!start || !end) return 'the trace does not hold this window';
    const thread = events
      .filter((event) => isCollection(event) && event.pid === start.pid && event.tid === start.tid)
      .sort((a, b) => a.ts - b.ts);
    const inside = thread.filter(({ ts }) => ts > start.ts && ts < end.ts);
    const [opening, closing] = [thread.findLast(({ ts }) => ts <= start.ts), thread.find(({ ts }) => ts >= end.ts)];
    const freed = inside.map(({ args }) => args.usedHeapSizeBefore - args.usedHeapSizeAfter);
    const bytes =
      forced && opening && closing
        ? sum(freed) + closing.args.usedHeapSizeBefore - opening.args.usedHeapSizeAfter
        : bytesFrom(freed);
    return {
      pausesMs: inside.map(({ dur }) => dur / 1000),
      bytes: typeof bytes === 'number' && bytes < 0 ? 'less than the heap counters can show' : bytes,
    };
  };

/** Starts a trace, and returns the function that ends it. */
export async function traceChromium(page: Page): Promise<() => Promise<Trace>> {
  const cdp = await page.context().newCDPSession(page);
  const events: TraceEvent[] = [];
  cdp.on('Tracing.dataCollected', ({ value }) => {
    for (const event of value) events.push(event as unknown as TraceEvent);
  });
  await cdp.send('Tracing.start', {
    transferMode: 'ReportEvents',
    // V8's own GC category would lengthen the pauses by half.
    traceConfig: { includedCategories: ['devtools.timeline', 'blink.user_timing'] },
  });
  return async () => {
    const complete = new Promise<{ dataLossOccurred: boolean }>((resolve) =>
      cdp.once('Tracing.tracingComplete', resolve),
    );
    await cdp.send('Tracing.end');
    return (await complete).dataLossOccurred ? () => 'the trace overflowed: choose fewer cases' : chromiumTrace(events);
  };
}
